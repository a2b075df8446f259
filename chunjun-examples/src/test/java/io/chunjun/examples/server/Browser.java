package io.chunjun.examples.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.examples.Cli;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. It finds things by their words, as a user does, and waits for them. */
final class Browser implements AutoCloseable {
  static final Path SCREENSHOTS = Cli.CHECKOUT.resolve("chunjun-examples/target/screenshots");

  final Path downloads = Cli.newPath("");

  private final ChromeDriver driver;

  Browser(String address) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--lang=en-US",
                "--window-size=1280,1000",
                "--user-data-dir=" + Cli.newPath(""))
            .setExperimentalOption(
                "prefs", Map.of("download.default_directory", downloads.toString()));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.ALL.getName()));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    driver.get(address);
  }

  /** A link, button, tab, summary or label of a tick. */
  void click(String words) {
    String named =
        "[normalize-space(.)=\"%s\" or @aria-label=\"%1$s\"][not(@aria-busy)]".formatted(words);
    patiently()
        .untilAsserted(
            () ->
                shown(By.xpath("(//a|//button|//summary|//label|//label//strong)" + named))
                    .click());
  }

  /** Replaces the text of the field with this label. */
  void type(String label, CharSequence... keys) {
    WebElement field = field(label);
    field.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE);
    field.sendKeys(keys);
  }

  void choose(String label, String value) {
    field(label).findElement(By.cssSelector("option[value='" + value + "']")).click();
  }

  /** Into whatever has the focus. */
  void press(CharSequence... keys) {
    driver.switchTo().activeElement().sendKeys(keys);
  }

  WebElement field(String label) {
    return patiently().until(() -> shown(labelled(label)), Objects::nonNull);
  }

  boolean showsField(String label) {
    return driver.findElements(labelled(label)).stream().anyMatch(WebElement::isDisplayed);
  }

  void sees(String... words) {
    patiently().untilAsserted(() -> assertThat(text()).contains(words));
  }

  String text() {
    return driver.findElement(By.tagName("body")).getText();
  }

  Object evaluate(String expression) {
    return driver.executeScript("return " + expression);
  }

  /** Uncaught errors, breaches of the content policy, and files that are missing. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel() == Level.SEVERE)
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches(".*/api/.*status of 4\\d\\d.*"))
        .toList();
  }

  void screenshot(String name) {
    try {
      Files.write(
          Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
          driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      screenshot("last");
    } finally {
      driver.quit();
    }
  }

  private WebElement shown(By place) {
    List<WebElement> all =
        driver.findElements(place).stream().filter(WebElement::isDisplayed).toList();
    assertThat(all).as("%s in:%n%s", place, all.isEmpty() ? text() : "").isNotEmpty();
    // A dialog comes last in the page.
    return all.get(all.size() - 1);
  }

  private static By labelled(String label) {
    return By.xpath(
        "//*[@id=//label[normalize-space(text()[1])=\"%s\"]/@for] | (//input|//select|//textarea)[@aria-label=\"%1$s\"]"
            .formatted(label));
  }

  private static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(150))
        .ignoreExceptions();
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException(program + " is missing. bin/test --all installs it."));
  }
}
