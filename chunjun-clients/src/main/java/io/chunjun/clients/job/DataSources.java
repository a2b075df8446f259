package io.chunjun.clients.job;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file of named data sources. It is read, and each secret too, only when a job needs it. */
public final class DataSources {
  /** An entry of the environment that stands for the file's text. No shell can set it. */
  public static final String HANDED_OVER = "data sources";

  private static final String VARIABLE = "CHUNJUN_DATASOURCES";

  private static final int MOST_SECRET_BYTES = 1 << 20;

  private static final Option<String> TYPE =
      Option.of("type", OptionType.TEXT, "The connector. By default the url's.");
  private static final Option<String> URL =
      Option.of("url", OptionType.URL_TEXT, "As for sync, or a JDBC URL.").alsoNamed("jdbcUrl");
  private static final Option<String> USERNAME =
      Option.of("username", OptionType.TEXT, "The user.");
  private static final Option<String> PASSWORD =
      Option.of("password", OptionType.SECRET, "The user's password.");
  private static final Option<Object> OPTIONS =
      Option.of("options", OptionType.ANY, "Options of its reader and writer.");
  private static final OptionSet ENTRY =
      OptionSet.of(TYPE, URL, USERNAME, PASSWORD, OPTIONS).with(new Rule.AnyOf(List.of(TYPE, URL)));

  private enum Secrecy {
    READ,
    UNREAD,
    HANDED_OVER
  }

  private final List<Path> places;
  private final Map<String, String> environment;
  private final Secrecy secrecy;
  private final Map<String, Object> used = new LinkedHashMap<>();
  private final Map<String, String> secrets = new HashMap<>();
  private @Nullable JsonTree tree;
  private String file = "The server";

  private DataSources(List<Path> places, Map<String, String> environment, Secrecy secrecy) {
    this.places = places;
    this.environment = environment;
    this.secrecy = secrecy;
  }

  /** Those of the file that is named, else of the environment's, else of the default place. */
  public static DataSources of(@Nullable Path named, Map<String, String> environment) {
    Optional<Path> chosen = Optional.ofNullable(named).or(() -> path(environment, VARIABLE));
    Path home = path(environment, "HOME").orElse(Path.of(System.getProperty("user.home")));
    Path folder = path(environment, "XDG_CONFIG_HOME").orElse(home.resolve(".config"));
    return new DataSources(
        chosen
            .map(List::of)
            .orElseGet(
                () ->
                    Stream.of("yaml", "yml", "json")
                        .map(ending -> folder.resolve("chunjun/datasources." + ending))
                        .toList()),
        environment,
        Secrecy.READ);
  }

  /** For a launcher on a cluster, which has only what {@link #forCluster} gave. */
  public static DataSources handedOver(Map<String, String> given) {
    DataSources sources = new DataSources(List.of(), given, Secrecy.HANDED_OVER);
    sources.tree = JsonTree.parse(given.getOrDefault(HANDED_OVER, "{}"), HANDED_OVER);
    return sources;
  }

  /** The same, with a stand-in for each secret. */
  public DataSources withoutSecrets() {
    return new DataSources(places, environment, Secrecy.UNREAD);
  }

  /** The data sources that were asked for, and their secrets. */
  public Map<String, String> forCluster() {
    Map<String, String> all = new HashMap<>(secrets);
    if (!used.isEmpty()) {
      all.put(HANDED_OVER, JsonTree.write(used));
    }
    return all;
  }

  /** Refuses with a sentence that does not quote the name, which can be a misplaced secret. */
  public DataSource named(String name) {
    JsonTree all = tree();
    Map<String, Object> entries = Trees.members(all.root());
    Object entry = entries.get(name);
    if (entry == null) {
      throw new RefusedException(
          file + " has no data source of that name. " + Suggestions.offer(name, entries.keySet()));
    }
    Findings findings = new Findings();
    Options parsed = ENTRY.parse(resolved(entry, name, findings), name, findings);
    if (parsed.find(OPTIONS).filter(options -> !(options instanceof Map)).isPresent()) {
      findings.problem(parsed.path(OPTIONS), "must be an object of names and values.");
    }
    if (findings.problemCount() > 0) {
      throw new RefusedException(
          findings.problems().stream()
              .map(problem -> file + ":" + all.lineOf(problem.path()) + ": " + problem)
              .collect(joining("\n")));
    }
    used.put(name, entry);
    return new DataSource(
        name,
        file + ":" + all.lineOf(name) + ": " + name,
        parsed.find(TYPE).orElse(null),
        parsed.find(URL).orElse(null),
        parsed.find(USERNAME).orElse(null),
        parsed.find(PASSWORD).orElse(null),
        Trees.members(parsed.find(OPTIONS).orElse(null)));
  }

  private JsonTree tree() {
    if (tree == null && environment.containsKey(HANDED_OVER)) {
      tree = JsonTree.parse(environment.getOrDefault(HANDED_OVER, ""), HANDED_OVER);
    } else if (tree == null) {
      List<Path> there = places.stream().filter(Files::exists).toList();
      if (there.isEmpty()) {
        throw new RefusedException(
            "There is no file of data sources. Write "
                + places.get(0)
                + ", or name one with --datasources or "
                + VARIABLE
                + ".");
      } else if (there.size() > 1) {
        throw new RefusedException(
            "Both " + there.get(0) + " and " + there.get(1) + " are there. Keep one.");
      }
      file = there.get(0).toString();
      tree = JsonTree.parse(JobText.read(there.get(0)).text(), file);
    }
    return tree;
  }

  private Object resolved(Object value, String path, Findings findings) {
    Map<String, Object> members = Trees.members(value);
    if (members.size() == 1 && (members.containsKey("env") || members.containsKey("file"))) {
      Map.Entry<String, Object> only = members.entrySet().iterator().next();
      if (path.matches(".*\\.(url|jdbcUrl|type)") && !path.contains(".options.")) {
        findings.problem(path, "must be written out. Give the password apart from it.");
      }
      return secret(only.getKey(), only.getValue().toString(), path, findings);
    } else if (value instanceof Map) {
      members.replaceAll((key, member) -> resolved(member, path + "." + key, findings));
      return members;
    } else if (value instanceof List<?> items) {
      return Trees.elements(items).stream().map(item -> resolved(item, path, findings)).toList();
    } else if (value.toString().startsWith("${enc:")) {
      findings.problem(path, "encrypted passwords are not supported. Write {env: NAME}.");
    } else if (value.toString().matches("(?s).*\\$\\{\\w+}.*")) {
      findings.problem(path, "this file has no variables. Write {env: NAME} or {file: PATH}.");
    }
    return value;
  }

  private String secret(String kind, String name, String path, Findings findings) {
    if (secrecy == Secrecy.UNREAD) {
      return "(unread secret)";
    }
    String key = kind + " " + name;
    String value = "";
    try {
      if (secrecy == Secrecy.HANDED_OVER || kind.equals("env")) {
        value = environment.getOrDefault(secrecy == Secrecy.READ ? name : key, "");
      } else {
        value = secrets.containsKey(key) ? secrets.getOrDefault(key, "") : contents(name);
      }
      if (value.isEmpty()) {
        findings.problem(
            path,
            kind.equals("env")
                ? "the environment variable " + name + " is not set."
                : "the file " + name + " is empty.");
      }
    } catch (IOException e) {
      findings.problem(path, "cannot read " + name + " as UTF-8 text (" + e + ").");
    }
    Secrets.register(value);
    secrets.put(key, value);
    return value;
  }

  /** Editors end a file with a line break, which no secret ends in. */
  private String contents(String name) throws IOException {
    Path secret = Path.of(file).resolveSibling(name);
    if (Files.size(secret) > MOST_SECRET_BYTES) {
      throw new IOException("it is over 1 MiB");
    }
    return Files.readString(secret).replaceAll("\\A\uFEFF|[\\r\\n]+\\z", "");
  }

  private static Optional<Path> path(Map<String, String> environment, String variable) {
    return Optional.ofNullable(environment.get(variable)).filter(v -> !v.isEmpty()).map(Path::of);
  }
}
