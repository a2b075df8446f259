package io.chunjun.server.discovery;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.plugin.Connectors;
import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Asks for the installed connectors, with all that a form needs of their options. */
public record Forms() implements Question<Forms.Installed> {
  /** {@code jars} are those that load, and {@code problems} the others'. */
  public record Installed(
      List<Described> connectors,
      List<String> jars,
      List<String> problems,
      Set<String> secretNames) {}

  /**
   * One connector.
   *
   * @param database whether it has a catalog of tables
   * @param source the options that a data source of it can have
   */
  public record Described(
      String name,
      String summary,
      List<String> capabilities,
      boolean database,
      boolean writes,
      Form source,
      Form reader,
      Form writer) {}

  /** The options of one object, and the rules between them. */
  public record Form(List<Field> fields, List<Condition> rules) {}

  /**
   * One option.
   *
   * @param type as the reference pages name it
   * @param usual its default, or empty
   * @param leading whether most users need it
   * @param members those of an object, or of each object in a list
   */
  public record Field(
      String key,
      Control control,
      boolean list,
      String type,
      String help,
      String usual,
      String example,
      boolean required,
      boolean leading,
      List<String> choices,
      @Nullable Form members) {}

  /** How a value is entered. */
  public enum Control {
    TEXT,
    SECRET,
    NUMBER,
    BOOLEAN,
    CHOICE,
    MAP,
    OBJECT,
    JSON
  }

  /** With NEEDS, the first key means nothing without the second. */
  public record Condition(Kind kind, List<String> keys, String text) {
    /** As the kinds of {@link Rule}. */
    public enum Kind {
      EXCLUSIVE,
      ANY_OF,
      NEEDS
    }
  }

  @Override
  public Class<Installed> answerType() {
    return Installed.class;
  }

  @Override
  public Installed answer(Reach reach) {
    List<Described> described = new ArrayList<>();
    List<String> jars = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    Set<String> secrets = new TreeSet<>();
    for (File jar :
        requireNonNullElse(
            reach.connectorsFolder().toFile().listFiles((folder, name) -> name.endsWith(".jar")),
            new File[0])) {
      try {
        Connectors inside = Connectors.inJar(jar.toPath());
        for (Connector connector : inside.all()) {
          described.add(Fields.describe(connector));
          Fields.addSecretNames(connector.readerOptions().and(connector.writerOptions()), secrets);
        }
        if (inside.all().isEmpty()
            && inside.transformerNames().equals(Connectors.of().transformerNames())) {
          problems.add(jar.getName() + " has no connector. It may be cut short, or a library.");
        } else {
          jars.add(jar.getName());
        }
      } catch (RefusedException e) {
        problems.add(e.getMessage());
      }
    }
    described.sort(Comparator.comparing(Described::name));
    return new Installed(described, jars, problems, secrets);
  }
}
