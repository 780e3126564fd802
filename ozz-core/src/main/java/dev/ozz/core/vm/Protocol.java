package dev.ozz.core.vm;

import java.util.List;

/**
 * The Java side of {@code ozz_protocol.h}, which defines the channel. A test compiles the headers
 * and compares every name here with them: {@code A_B} is {@code OZZ_A_B} or the offset of field
 * {@code b} in {@code struct ozz_a}, and {@code SIZEOF_A} is that struct's size.
 */
final class Protocol {
  static final int CHANNEL_BYTES = 0x3000000;
  static final int JOBS_OFFSET = 0x1000;
  static final int LANES_OFFSET = 0xc00000;

  static final int DOORBELL = 0x06;
  static final int NONE = -1;
  static final int MAX_CALLS = 257;
  static final int PROGRAM_DESCRIPTORS = 200;
  static final int MAX_PIECES = 64;
  static final int NAME_BYTES = 64;
  static final int MAX_SLOTS = 1024;
  static final int MAX_ARGUMENTS = 9;
  static final int MAX_OVERRIDES = 2048;
  static final int MAX_OBSERVED = 64;
  static final int MAX_PROGRAM_BYTES = 0x400000;
  static final int POISON = 0x5a;

  static final int STATE_BUSY = 0;
  static final int STATE_IDLE = 1;
  static final int STATE_CRASHED = 2;
  static final int STATE_UNUSABLE = 3;

  static final int CHANNEL_STATE = 0;
  static final int CHANNEL_JOBS = 8;
  static final int CHANNEL_STARTED = 16;
  static final int CHANNEL_LANE_USED = 24;
  static final int SIZEOF_CHANNEL = 56;

  static final int JOB_COVERAGE = 0x1;
  static final int JOB_COMPARISONS = 0x2;
  static final int JOB_PROFILE = 0x4;
  static final int JOB_KEEP_PROCESS = 0x8;
  static final int JOB_SAME_SET_UP = 0x10;
  static final int JOB_STACKS = 0x20;
  static final int JOB_PAIR_ONLY = 0x40;
  static final int JOB_OWN_STACK = 0x80;
  static final int JOB_AWAIT_TIMERS = 0x100;
  static final int JOB_LATER = 0x200;
  static final int JOB_PROMPT_TIMERS = 0x400;
  static final int JOB_HURRIED = 0x800;

  static final int JOB_FLAGS = 0;
  static final int JOB_SCRIPT = 8;
  static final int JOB_SCRIPT_BYTES = 16;
  static final int JOB_PLAN = 24;
  static final int JOB_OVERRIDES = 32;
  static final int JOB_OVERRIDE_COUNT = 40;
  static final int JOB_RESULT = 48;
  static final int JOB_PATIENCE_MS = 56;
  static final int JOB_OUTPUTS = 64;
  static final int JOB_OUTPUT_COUNT = 72;
  static final int JOB_PIECES = 80;
  static final int SIZEOF_JOB = 88;
  static final int SIZEOF_OUTPUT = 24;

  static final int WRITE_BYTES = 5;
  static final int WRITE_CHECKSUM = 6;

  static final int RESULT_RESUMED = 0;
  static final int RESULT_POINTS_REACHED = 8;
  static final int RESULT_POINTS_FIRED = 16;
  static final int RESULT_YIELDS = 24;
  static final int RESULT_DISTURBED = 32;
  static final int RESULT_OBSERVED = 40;
  static final int RESULT_MAPPINGS = 48;
  static final int RESULT_PIECE_COUNT = 64;
  static final int RESULT_MISSED_TIMER = 72;
  static final int RESULT_STOPS = 80;
  static final int RESULT_USER_MEMORY = 96;
  static final int RESULT_REORDERINGS = 112;
  static final int RESULT_PIECES = 4208;
  static final int SIZEOF_RESULT = 14448;

  static final int STOP_KIND = 0;
  static final int STOP_TASK = 8;
  static final int STOP_THREAD = 16;
  static final int STOP_VALUE = 24;
  static final int STOP_ARGUMENTS = 32;
  static final int STOP_LOGGED = 80;
  static final int STOP_RANGE_WORDS = 88;
  static final int SIZEOF_STOP = 96;

  static final int USER_RANGE_THREAD = 0;
  static final int USER_RANGE_ADDRESS = 8;
  static final int USER_RANGE_SIZE = 16;
  static final int USER_RANGE_WRITTEN = 24;
  static final int SIZEOF_USER_RANGE = 32;

  static final int PIECE_KIND = 0;
  static final int PIECE_OCCURRENCE = 8;
  static final int PIECE_ELSEWHERE = 16;
  static final int PIECE_NAME = 24;
  static final int SIZEOF_PIECE = 88;

  static final int PIECE_RESULT_CALL = 88;
  static final int PIECE_RESULT_PLACEMENT = 96;
  static final int PIECE_RESULT_THREAD = 104;
  static final int PIECE_RESULT_FIRST_EVENT = 112;
  static final int PIECE_RESULT_END_EVENT = 120;
  static final int PIECE_RESULT_COVERAGE = 128;
  static final int PIECE_RESULT_PROFILE = 144;
  static final int SIZEOF_PIECE_RESULT = 160;

  static final int REORDERING_ACTION = 0;
  static final int REORDERING_THREAD = 8;
  static final int REORDERING_SITE = 16;
  static final int REORDERING_OCCURRENCE = 24;
  static final int REORDERING_OTHER_SITE = 32;
  static final int REORDERING_ADDRESS = 40;
  static final int REORDERING_SEEN = 48;
  static final int REORDERING_MISSED = 56;
  static final int SIZEOF_REORDERING = 64;

  static final int CALL_RESULT_STATUS = 0;
  static final int CALL_RESULT_VALUE = 8;
  static final int CALL_RESULT_ERROR = 16;
  static final int CALL_RESULT_COVERAGE = 24;
  static final int CALL_RESULT_PROFILE = 40;
  static final int CALL_RESULT_OUTPUTS = 56;
  static final int CALL_RESULT_SLEEP = 72;
  static final int SIZEOF_CALL_RESULT = 80;

  static final int EXTENT_OFFSET = 0;
  static final int EXTENT_WORDS = 8;

  static final int SLOT_FILLED = 0;
  static final int SLOT_VALUE = 8;
  static final int SIZEOF_SLOT = 16;

  /** In the order of {@code enum ozz_pseudo_call}. */
  static final List<String> PSEUDO_CALLS =
      List.of(
          "ozz_routine",
          "syz_open_dev",
          "syz_open_procfs",
          "syz_open_pts",
          "syz_create_resource",
          "syz_memcpy_off",
          "syz_pidfd_open",
          "syz_init_net_socket",
          "syz_socket_connect_nvme_tcp",
          "syz_genetlink_get_family_id",
          "syz_emit_ethernet",
          "syz_extract_tcp_res",
          "syz_io_uring_setup",
          "syz_io_uring_submit",
          "syz_io_uring_complete",
          "syz_io_uring_modify_offsets",
          "syz_clone",
          "syz_clone3",
          "syz_pkey_set",
          "syz_mount_image",
          "syz_read_part_table",
          "syz_fuse_handle_req",
          "syz_btf_id_by_name",
          "syz_usb_connect",
          "syz_usb_connect_ath9k",
          "syz_usb_control_io",
          "syz_usb_ep_write",
          "syz_usb_ep_read",
          "syz_usb_disconnect",
          "ozz_time",
          "ozz_record");

  private Protocol() {}

  /** Java enums list their constants in the order of their C twins; the same test holds that. */
  @SuppressWarnings("EnumOrdinal")
  static int code(Enum<?> constant) {
    return constant.ordinal();
  }
}
