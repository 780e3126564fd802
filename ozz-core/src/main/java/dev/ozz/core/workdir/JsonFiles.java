package dev.ozz.core.workdir;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.UserFiles;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** Reads and writes the JSON files of a finding. */
final class JsonFiles {
  private static final int MAX_BYTES = 64 << 20;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)

          // A later ozz may add fields without changing the format's number.
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .annotationIntrospector(new NullsOnlyWhereDeclared())
          .addMixIn(MemoryWrite.class, MemoryWriteNames.class)
          .addMixIn(Operand.class, OperandNames.class)
          .addMixIn(ExecutableCall.class, OptionalKeys.class)
          .build();

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = MemoryWrite.Bytes.class, name = "bytes"),
    @JsonSubTypes.Type(value = MemoryWrite.Scalar.class, name = "scalar"),
    @JsonSubTypes.Type(value = MemoryWrite.Checksum.class, name = "checksum")
  })
  private interface MemoryWriteNames {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Operand.Constant.class, name = "constant"),
    @JsonSubTypes.Type(value = Operand.Result.class, name = "result")
  })
  private interface OperandNames {}

  @SuppressWarnings("UnusedMethod") // Jackson reads their annotations.
  private interface OptionalKeys {
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    List<ExecutableCall.Output> outputs();

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    Integer failNth();

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    Long timeoutMillis();
  }

  private JsonFiles() {}

  static void write(Path file, Object value) {
    try {
      AtomicFiles.write(file, MAPPER.writeValueAsString(value) + "\n");
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode read(Path file) {
    try {
      return MAPPER.readTree(UserFiles.read(file, "finding", MAX_BYTES));
    } catch (JsonProcessingException e) {
      throw damaged(file, e);
    }
  }

  static <T> T convert(Path file, JsonNode tree, Class<T> type) {
    if (!tree.isObject()) {
      throw damaged(file, "it holds no JSON object");
    }
    try {
      return MAPPER.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw damaged(file, e);
    }
  }

  static OzzException damaged(Path file, String why) {
    return OzzException.badInput(
        "%s is damaged: %s. Copy the finding again, or run `ozz reproduce` on its program.syz."
            .formatted(file, why));
  }

  private static OzzException damaged(Path file, JsonProcessingException cause) {
    return damaged(file, Text.line(cause.getOriginalMessage()));
  }
}
