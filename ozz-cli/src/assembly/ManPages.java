import dev.ozz.cli.Main;
import dev.ozz.cli.common.Console;
import dev.ozz.cli.common.Terminal;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.asciidoctor.Asciidoctor;
import org.asciidoctor.Attributes;
import org.asciidoctor.Options;
import org.asciidoctor.SafeMode;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/** Writes a man page for each command, from its options. Arguments: a folder and the version. */
public final class ManPages {
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    FileTrees.delete(folder);
    Files.createDirectories(folder);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    CommandLine ozz =
        new CommandLine(Main.class)
            .addMixin(Console.MIXIN, new Console(nowhere, nowhere, Terminal.NONE));
    ManPageGenerator.generateManPage(
        folder.toFile(), null, new boolean[0], true, ozz.getCommandSpec());
    Attributes attributes =
        Attributes.builder()
            .attribute("mansource", "ozz " + args[1])
            .attribute("manmanual", "ozz")
            .attribute("reproducible", "")
            .build();
    try (Asciidoctor asciidoctor = Asciidoctor.Factory.create()) {
      for (Path page : FileTrees.children(folder)) {
        asciidoctor.convertFile(
            page.toFile(),
            Options.builder()
                .backend("manpage")
                .safe(SafeMode.SAFE)
                .baseDir(folder.toFile())
                .attributes(attributes)
                .build());
      }
    }
  }
}
