package dev.ozz.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.cli.fuzz.Ozz;
import dev.ozz.cli.report.SampleWork;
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

  /** In one step, since the overview replaces its nodes. */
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
    assertThat(texts(".chart polyline")).hasSize(4);
    assertOnlyText(".heading", ".finding h2", ".diagram");

    browser.executeScript("document.querySelector('.finding h2 a').click()");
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
