package dev.ozz.core.probe;

import static dev.ozz.core.probe.Attempt.TEXT;

import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads from a call's description what it needs of the kernel. */
final class Needs {
  private static final int ENOENT = 2;
  private static final int ENXIO = 6;
  private static final int ENODEV = 19;
  private static final int ENOSYS = 38;
  private static final int EPROTONOSUPPORT = 93;
  private static final int ESOCKTNOSUPPORT = 94;
  private static final int EAFNOSUPPORT = 97;
  private static final Set<Integer> NO_FILE = Set.of(ENOENT, ENXIO, ENODEV);

  private static final long OPEN = 2;
  private static final long SOCKET = 41;
  private static final long FSOPEN = 430;
  private static final long READ_WITHOUT_WAITING = 0x800;
  private static final long SOCK_DGRAM = 2;
  private static final int MOST_ARGUMENTS = 6;
  private static final List<Long> FIRST_DEVICES = List.of(0L, 1L, 2L);

  private static final String USB_DRIVER_FOLDER = "/sys/bus/usb/drivers/";

  /** These files appear once a program has plugged in a device, so their driver is enough. */
  private static final Map<String, String> USB_DRIVERS =
      Map.of(
          "/dev/hidraw", "usbhid",
          "/dev/input/", "usbhid",
          "/dev/usb/hiddev", "usbhid",
          "/dev/usb/lp", "usblp",
          "/dev/snd/", "snd-usb-audio",
          "/dev/ttyACM", "cdc_acm");

  private Needs() {}

  /** The most basic need comes first. */
  static List<Need> of(Syscall call) {
    return Stream.concat(Stream.of(itself(call)), subject(new Arguments(call)).stream()).toList();
  }

  /** A call that exists may answer ENOSYS to an unknown command, but not to both of these. */
  private static Need itself(Syscall call) {
    List<Attempt> attempts =
        Stream.of(-1L, 0L)
            .map(value -> Collections.nCopies(MOST_ARGUMENTS, value))
            .map(arguments -> new Attempt(call.baseName(), call.number(), "", arguments))
            .toList();
    String lack = call.isPseudo() ? "lacks what %s uses" : "has no system call %s";
    return new Need("the kernel " + lack.formatted(call.baseName()), attempts, Set.of(ENOSYS));
  }

  private static List<Need> subject(Arguments arguments) {
    return switch (arguments.call().baseName()) {
      case "open" -> files(arguments.strings(0));
      case "openat", "openat2" -> files(arguments.strings(1));
      case "syz_open_dev" -> device(arguments);
      case "syz_open_procfs" ->
          files(arguments.strings(1).stream().map(name -> "/proc/self/" + name).toList());
      case "socket", "socketpair" -> sockets(arguments, "socket", SOCKET);
      case "syz_init_net_socket" ->
          sockets(arguments, "syz_init_net_socket", ExecutableCall.PSEUDO);
      case "mount" -> fileSystems(arguments.strings(2));
      case "fsopen", "syz_mount_image" -> fileSystems(arguments.strings(0));
      case "syz_genetlink_get_family_id" -> netlinkFamilies(arguments.strings(0));
      case "syz_usb_connect_ath9k" -> files(List.of(USB_DRIVER_FOLDER + "ath9k_htc"));
      default -> List.of();
    };
  }

  /** A program can make a file of a relative name itself. */
  private static List<Need> files(List<String> paths) {
    return paths.stream().allMatch(path -> path.startsWith("/"))
        ? anyOf(
            "the guest has no file",
            Stream.concat(paths.stream(), paths.stream().flatMap(Needs::usbDriversOf).distinct())
                .toList(),
            path -> new Attempt("open", OPEN, path, List.of(TEXT, READ_WITHOUT_WAITING)),
            NO_FILE)
        : List.of();
  }

  private static Stream<String> usbDriversOf(String path) {
    return USB_DRIVERS.entrySet().stream()
        .filter(driver -> path.startsWith(driver.getKey()))
        .map(driver -> USB_DRIVER_FOLDER + driver.getValue());
  }

  private static List<Need> device(Arguments arguments) {
    List<Long> described = arguments.numbers(1);
    List<Long> ids = described.isEmpty() ? FIRST_DEVICES : described;
    List<String> paths = new ArrayList<>();
    arguments.strings(0).forEach(name -> ids.forEach(id -> paths.add(withDigits(name, id))));
    for (long kind : arguments.numbers(0)) {
      String folder = kind == 0xb ? "/dev/block/" : "/dev/char/";
      for (long major : described) {
        arguments.numbers(2).forEach(minor -> paths.add(folder + major + ":" + minor));
      }
    }
    return files(paths.stream().distinct().toList());
  }

  private static String withDigits(String pattern, long id) {
    String path = pattern;
    for (long rest = id; path.contains("#"); rest = Long.divideUnsigned(rest, 10)) {
      path = path.replaceFirst("#", Long.toString(Long.remainderUnsigned(rest, 10)));
    }
    return path;
  }

  private static List<Need> sockets(Arguments arguments, String name, long number) {
    List<Long> families = arguments.numbers(0);
    if (families.size() != 1) {
      return List.of();
    }
    long family = families.get(0);
    Attempt any = new Attempt(name, number, "", List.of(family, SOCK_DGRAM, 0L));
    Need ofFamily =
        new Need("the kernel has no socket family " + family, List.of(any), Set.of(EAFNOSUPPORT));
    List<Attempt> kinds = new ArrayList<>();
    for (long type : arguments.numbers(1)) {
      for (long protocol : arguments.numbers(2)) {
        kinds.add(new Attempt(name, number, "", List.of(family, type, protocol)));
      }
    }
    Optional<Need> ofKind =
        kinds.stream()
            .findFirst()
            .map(first -> "the kernel has no protocol " + first.arguments().get(2))
            .map(lack -> lack + " of that type in socket family " + family)
            .map(lack -> new Need(lack, kinds, Set.of(EPROTONOSUPPORT, ESOCKTNOSUPPORT)));
    return Stream.concat(Stream.of(ofFamily), ofKind.stream()).toList();
  }

  private static List<Need> fileSystems(List<String> types) {
    return anyOf(
        "the kernel has no file system",
        types,
        type -> new Attempt("fsopen", FSOPEN, type, List.of(TEXT, 0L)),
        Set.of(ENODEV));
  }

  private static List<Need> netlinkFamilies(List<String> names) {
    return anyOf(
        "the kernel has no generic netlink family",
        names,
        name ->
            new Attempt(
                "syz_genetlink_get_family_id", ExecutableCall.PSEUDO, name, List.of(TEXT, -1L)),
        Set.of(ENOENT));
  }

  private static List<Need> anyOf(
      String lack, List<String> names, Function<String, Attempt> attempt, Set<Integer> errnos) {
    if (names.isEmpty()) {
      return List.of();
    }
    String others = names.size() == 1 ? "" : ", nor the " + (names.size() - 1) + " like it";
    return List.of(
        new Need(lack + " " + names.get(0) + others, names.stream().map(attempt).toList(), errnos));
  }
}
