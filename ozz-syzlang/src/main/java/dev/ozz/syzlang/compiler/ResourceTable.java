package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.Storage;
import dev.ozz.syzlang.type.TypeGraph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compiles each resource once, after its parent. */
final class ResourceTable {
  private final Namespace names;
  private final ConstantTable constants;
  private final Map<String, Resource> compiled = new HashMap<>();

  ResourceTable(Namespace names, ConstantTable constants) {
    this.names = names;
    this.constants = constants;
  }

  Resource get(Declaration.ResourceKind declaration) {
    return get(declaration, 0);
  }

  private Resource get(Declaration.ResourceKind declaration, int depth) {
    Resource resource = compiled.get(declaration.name());
    if (resource != null) {
      return resource;
    }
    if (depth > TypeGraph.MAX_DEPTH) {
      throw declaration.base().error("is its own ancestor. Base it on an integer type");
    }
    List<Long> values = declaration.values().stream().map(new Numbers(constants)::value).toList();
    Term base = names.expand(declaration.base());
    Storage storage = ScalarCompiler.integerNamed(base.toString());
    if (storage != null) {
      resource = new Resource(declaration.name(), storage, values);
    } else if (names.type(base.toString()) instanceof Declaration.ResourceKind parent) {
      resource = new Resource(declaration.name(), get(parent, depth + 1), values);
    } else {
      throw base.error("is no base for a resource. Use an integer type or another resource");
    }
    if (resource.lineage().size() > TypeGraph.MAX_DEPTH) {
      throw base.error("has over " + TypeGraph.MAX_DEPTH + " ancestors. Use fewer");
    }
    compiled.put(declaration.name(), resource);
    return resource;
  }
}
