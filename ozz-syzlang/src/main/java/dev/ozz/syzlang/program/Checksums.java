package dev.ozz.syzlang.program;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.MemoryWrite.Chunk;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the executor which bytes each checksum of a call covers. */
final class Checksums {
  private static final Set<String> IP_HEADERS = Set.of("ipv4_header", "ipv6_packet_t");
  private static final int IPV4_ADDRESS_BYTES = 4;

  private Checksums() {}

  /** Highest address first, since an outer checksum covers the inner ones. */
  static List<MemoryWrite.Checksum> of(List<Place> checksumFields) {
    List<MemoryWrite.Checksum> writes = new ArrayList<>();
    for (Place field : checksumFields) {
      ScalarType.Checksum type = (ScalarType.Checksum) field.value().type();
      Place target = FieldPaths.resolve(field, List.of(type.target()));
      if (target != null && target.parent() != null) {
        List<Chunk> chunks = new ArrayList<>();
        type.protocol().ifPresent(protocol -> chunks.addAll(pseudoHeader(target, protocol)));
        chunks.add(memory(target));
        writes.add(new MemoryWrite.Checksum(address(field), List.copyOf(chunks)));
      }
    }
    writes.sort(Comparator.comparingLong(MemoryWrite.Checksum::address).reversed());
    return writes;
  }

  private static List<Chunk> pseudoHeader(Place packet, long protocol) {
    Place header = nearestIpHeader(packet);
    Place source = header == null ? null : FieldPaths.field(header, "src_ip");
    Place destination = header == null ? null : FieldPaths.field(header, "dst_ip");
    if (source == null || destination == null) {
      return List.of();
    }
    long length = packet.value().size();
    return source.value().size() == IPV4_ADDRESS_BYTES
        ? List.of(memory(source), memory(destination), number(protocol, 2), number(length, 2))
        : List.of(memory(source), memory(destination), number(length, 4), number(protocol, 4));
  }

  /** A tunnelled packet has several; the last one before the packet is its own. */
  private static @Nullable Place nearestIpHeader(Place packet) {
    Place nearest = null;
    for (Place place : packet.call().places()) {
      if (place.value() instanceof Value.Struct struct
          && IP_HEADERS.contains(struct.type().name())
          && (nearest == null || address(place) <= address(packet))) {
        nearest = place;
      }
    }
    return nearest;
  }

  private static Chunk memory(Place place) {
    return new Chunk(true, address(place), (int) place.value().size());
  }

  private static Chunk number(long value, int bytes) {
    Storage network = new Storage(bytes, MemoryWrite.Format.BIG_ENDIAN, 0);
    return new Chunk(false, network.inMemoryOrder(value), bytes);
  }

  private static long address(Place place) {
    return Executable.DATA_ADDRESS + place.offsetInArea();
  }
}
