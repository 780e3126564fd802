package dev.ozz.cli.syz;

import picocli.CommandLine.Command;

/** {@code ozz syz}. */
@Command(
    name = "syz",
    description = "Work with descriptions and programs, with no kernel running.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      CheckCommand.class,
      FormatCommand.class,
      GenerateCommand.class,
      ExtractCommand.class
    })
public final class SyzCommand {}
