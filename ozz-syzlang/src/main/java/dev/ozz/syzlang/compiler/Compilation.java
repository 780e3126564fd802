package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.type.CompositeType;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.TypeGraph;
import dev.ozz.syzlang.type.UnionType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One run of the compiler, over one set of files. */
final class Compilation {
  private static final int MAX_COMPOSITES = 200_000;

  private final List<DescriptionFile> files;
  private final ConstantTable constants;
  private final Namespace names;
  private final FlagSets sets;
  private final ResourceTable resources;
  private final Map<String, CompositeType> instances = new HashMap<>();
  private final List<CompositeType> composites = new ArrayList<>();
  private final List<CompositeCompiler> definitions = new ArrayList<>();

  Compilation(List<DescriptionFile> allFiles, List<Declaration> borrowed, ConstantTable constants) {
    this.files = allFiles.stream().filter(DescriptionFile::appliesToTarget).toList();
    this.constants = constants;
    this.names = new Namespace(files, borrowed);
    this.sets = new FlagSets(names, constants);
    this.resources = new ResourceTable(names, constants);
  }

  Descriptions run(String origin) {
    List<Resource> declaredResources = new ArrayList<>();
    List<CompositeType> declaredComposites = new ArrayList<>();
    for (Declaration declaration : names.types()) {
      if (declaration instanceof Declaration.ResourceKind kind) {
        declaredResources.add(resources.get(kind));
      } else if (declaration instanceof Declaration.Composite type && type.parameters().isEmpty()) {
        Term use = Term.of(type.position(), Term.Kind.NAME, type.name(), List.of(), List.of());
        declaredComposites.add(instance(type, use));
      }
    }
    CallCompiler calls = new CallCompiler(this, files);
    TypeGraph graph = defineComposites();
    calls.calls().forEach((call, line) -> graph.checkLimits(call.arguments(), line.toString()));
    ReferenceChecker checker = new ReferenceChecker(names);
    calls.calls().forEach(checker::checkCall);
    for (CompositeType composite : composites) {
      if (composite instanceof StructType struct) {
        checker.checkStruct(struct);
      }
    }
    return new Descriptions(
        origin,
        files.size(),
        List.copyOf(calls.calls().keySet()),
        calls.dropped(),
        declaredResources,
        declaredComposites);
  }

  private TypeGraph defineComposites() {
    // Defining one instance may name more, which join the end of the list.
    int defined = 0;
    while (defined < definitions.size()) {
      definitions.get(defined++).define();
    }
    TypeGraph graph = TypeGraph.measure(composites);
    definitions.forEach(CompositeCompiler::checkLayout);
    return graph;
  }

  /** The one type for this use of a struct, a union or a template. It is defined later. */
  CompositeType instance(Declaration.Composite declaration, Term use) {
    String key = use.toString();
    CompositeType type = instances.get(key);
    if (type == null) {
      if (composites.size() >= MAX_COMPOSITES) {
        throw use.error("makes over " + MAX_COMPOSITES + " types. Check for a runaway template");
      }
      String origin = declaration.position().toString();
      type =
          declaration.union()
              ? new UnionType(declaration.name(), origin)
              : new StructType(declaration.name(), origin);
      instances.put(key, type);
      register(type);
      definitions.add(new CompositeCompiler(this, declaration, use, type));
    }
    return type;
  }

  void register(CompositeType type) {
    composites.add(type);
  }

  ConstantTable constants() {
    return constants;
  }

  Namespace names() {
    return names;
  }

  FlagSets sets() {
    return sets;
  }

  ResourceTable resources() {
    return resources;
  }
}
