package dev.ozz.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.cli.fuzz.Ozz;
import dev.ozz.cli.report.SampleWork;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Tools;
import dev.ozz.core.journal.Journal;
import dev.ozz.core.journal.Sample;
import dev.ozz.core.workdir.Workdir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The dashboard and the HTML report, as Chromium shows them. */
class BrowserTest {
  private static ChromeDriver browser;

  @TempDir Path dir;
  private SampleWork work;
  private Journal journal;
  private DashboardServer server;

  @BeforeAll
  static void openBrowser() {
    ChromeOptions options = new ChromeOptions().setBinary(Tools.require("chromium").toFile());
    options.addArguments("--headless", "--window-size=1280,900", "--disable-gpu", "--disable-quic");
    options.addArguments("--no-first-run", "--disable-background-networking", "--disable-sync");
    options.addArguments("--disable-component-update", "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Tools.require("chromedriver").toFile())
                .withTimeout(Duration.ofMinutes(2))
                .build(),
            options);
    browser.manage().timeouts().implicitlyWait(Duration.ofMinutes(1));
  }

  @AfterAll
  static void closeBrowser() {
    browser.quit();
  }

  @BeforeEach
  void serveALiveRun() throws IOException {
    work = new SampleWork(dir);
    work.addFinding("one", "reordering");
    journal = work.startRun();
    journal.note(new Sample(4000, 40, 1234, 8, 500, 3));
    server = new DashboardServer(Workdir.at(dir), 0);
    browser.manage().logs().get(LogType.BROWSER);
  }

  @AfterEach
  void stop() {
    browser.get("about:blank");
    server.close();
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return ((List<?>) browser.executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  private void assertOnlyText(String... selectors) {
    for (String selector : selectors) {
      assertThat(texts(selector).get(0)).as(selector).contains(SampleWork.SHOWN);
    }
    assertThat(texts("img")).isEmpty();
    assertThat(
            (List<?>)
                browser.executeScript(
                    "return performance.getEntriesByType('resource').map(r => r.name)"))
        .allMatch(address -> address.toString().startsWith(server.url()));
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
  }

  @Test
  void aReaderGetsFromTheOverviewToTheFindingAndItsLine() {
    browser.get(server.url());
    assertThat(texts(".tile strong")).containsExactly("1", "1,234", "40", "500", "1", "4s");
    assertThat(texts(".chart canvas")).hasSize(2);
    assertOnlyText(".heading", ".finding h2", ".diagram");

    find(".finding h2 a").click();
    find(".program");
    assertOnlyText("title", "h1", ".program", ".stack", ".litmus", ".console", "dl", ".step code");
    assertThat(find(".step.cpu1").getRect().getX())
        .isGreaterThan(find(".step.gap").getRect().getX() + find(".step.gap").getRect().getWidth());

    find(".fix a").click();
    assertThat(find(":target td").getText()).isEqualTo("ready = 1;");
    assertThat(texts("h1")).containsExactly(SampleWork.FILE);
    assertThat(texts("tr.reordered th, tr.covered th, tr.unreached th"))
        .containsExactly("1", "2", "3");
    assertThat(texts(".note + .covered, .unreached + .note")).hasSize(2);
    assertOnlyText("tr.reordered", ".note");
  }

  @Test
  void theOverviewFollowsALiveRun() {
    browser.get(server.url());
    assertThat(texts("#state")).containsExactly("live");

    work.addFinding("two", "race");
    journal.finish(new Sample(9000, 90, 5678, 9, 600, 4));

    find("#state.finished");
    find(".badge.race:not(#offline)");
    assertThat(texts(".tile strong")).contains("5,678");
    assertOnlyText(".finding h2");
    server.close();
    assertThat(find("#offline:not([hidden])").isDisplayed()).isTrue();
  }

  @Test
  void aRefreshKeepsScrollFocusAndSelection() {
    browser.get(server.url());
    browser.executeScript(
        """
        document.body.style.paddingBottom = "2000px";
        document.querySelector(".finding h2 a").focus();
        getSelection().selectAllChildren(document.querySelector(".fix code"));
        scrollTo(0, 300);""");
    Object top = script("document.activeElement.getBoundingClientRect().top");

    work.addFinding("two", "race");
    journal.finish(new Sample(9000, 90, 5678, 9, 600, 4));

    find("#state.finished");
    assertThat(texts(".tile strong")).contains("5,678");
    assertThat(script("getSelection().toString()")).isEqualTo("smp_wmb()");
    assertThat(script("document.activeElement.pathname")).isEqualTo("/findings/one");
    assertThat(script("document.activeElement.getBoundingClientRect().top")).isEqualTo(top);
    assertThat(script("document.querySelector('#coverage .plot').plot.data[1].at(-1)"))
        .isEqualTo(600L);
  }

  @Test
  void aFindingLinksToTheTextThatItWasFoundIn() throws InterruptedException {
    awaitTheNextMillisecond();
    work.changed().startRun().finish(new Sample(5000, 1, 1, 1, 1, 1));

    browser.get(server.url());
    assertThat(find(".fix").getText()).contains("smp_wmb() before " + SampleWork.FILE + ":2, in ");
    find(".fix a").click();
    assertThat(find(":target td").getText()).isEqualTo("ready = 1;");
    assertThat(texts(".note")).hasSize(2);

    find(".problem a").click();
    assertThat(find("#L5 td").getText()).isEqualTo("}");
    assertThat(texts(".note, .problem")).isEmpty();
  }

  @Test
  void runsOnDifferentKernelsAreToldApart() throws InterruptedException {
    awaitTheNextMillisecond();
    work.changed().startRun().finish(new Sample(5000, 1, 1, 1, 70, 1));

    browser.get(server.url());

    assertThat(texts(".kernel strong")).containsExactly("kernel 2", "kernel 1");
    assertThat(texts("#coverage .u-label")).containsExactly("time", "kernel 1", "kernel 2");
    assertOnlyText(".kernel code");
  }

  @Test
  void aResumedRunDrawsItsOwnClimb() throws IOException {
    journal.finish(new Sample(8000, 1, 1, 1, 800, 1));
    Path first = FileTrees.children(dir.resolve("runs")).get(0);
    Files.writeString(
        first.resolveSibling("0.json"),
        Files.readString(first).replaceFirst("(\"started\" ?: ?)\\d+", "$11000"));

    browser.get(server.url());

    assertThat((List<?>) script("document.querySelector('#coverage .plot').plot.data[1]"))
        .map(String::valueOf)
        .containsExactly("0", "250", "500", "650", "800", "250", "500", "650", "800");
  }

  @Test
  void reorderTestsHaveAScaleOfTheirOwn() {
    journal.finish(new Sample(8000, 800_000, 2468, 16, 500, 3));

    browser.get(server.url());

    String scales = "document.querySelector('#speed .plot').plot.scales";
    assertThat(((Number) script(scales + ".tests.max")).doubleValue()).isBetween(308.5, 400.0);
    assertThat(((Number) script(scales + ".programs.max")).doubleValue()).isGreaterThan(100_000);
  }

  @Test
  void aFindingsTitleLooksLikeALink() {
    browser.get(server.url());

    assertThat(find(".finding h2 a").getCssValue("text-decoration-line")).isEqualTo("underline");
    assertThat(find(".finding h2 a").getCssValue("color"))
        .isEqualTo(find(".more").getCssValue("color"));
  }

  @Test
  void anErrorLeadsBack() {
    browser.get(server.url() + "findings/gone");
    assertThat(find(".error").getText()).contains("no such page");

    find(".error a").click();
    assertThat(find("#state").getText()).isEqualTo("live");
  }

  @Test
  void theFileListHasAFilter() {
    browser.get(server.url() + "source");

    find("#filter").sendKeys("DRIVERS .c");
    assertThat(find(".files tbody tr").isDisplayed()).isTrue();
    assertThat(find("#no-match").isDisplayed()).isFalse();
    find("#filter").sendKeys("x");
    assertThat(find(".files tbody tr").isDisplayed()).isFalse();
    assertThat(find("#no-match").isDisplayed()).isTrue();
  }

  @Test
  void noPageIsWiderThanAPhone() {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 375, "height", 700, "deviceScaleFactor", 1, "mobile", false));
    try {
      for (String path :
          List.of("/", "/findings/one", "/source", FileRow.linkTo(SampleWork.FILE), "/gone")) {
        browser.get(server.url() + path.substring(1));
        assertThat((Long) script("document.documentElement.scrollWidth"))
            .as(path)
            .isLessThanOrEqualTo(375);
      }
    } finally {
      browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }
  }

  private static Object script(String expression) {
    return browser.executeScript("return " + expression);
  }

  /** Runs are ordered by when they start. */
  private static void awaitTheNextMillisecond() throws InterruptedException {
    Thread.sleep(2);
  }

  @Test
  void theReportIsOneFileInLightAndDark() throws IOException {
    String html = Ozz.run("report", "--workdir", dir, "--format", "html").out();
    browser.get(Files.writeString(dir.resolve("report.html"), html).toUri().toString());

    assertOnlyText(".contents", "h1", ".program", ".console");
    assertThat(texts("script, link")).isEmpty();
    assertThat(backgroundWhen("light")).isEqualTo("rgba(245, 246, 248, 1)");
    assertThat(backgroundWhen("dark")).isEqualTo("rgba(14, 17, 22, 1)");
  }

  private static String backgroundWhen(String scheme) {
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    return find("body").getCssValue("background-color");
  }
}
