package io.chunjun.server.discovery;

import io.chunjun.clients.job.ConnectorUse;
import io.chunjun.clients.job.Role;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.option.Findings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Asks whether a data source can be used, step by step.
 *
 * @param connects if false, only its options are checked
 */
public record ConnectionTest(End end, boolean connects) implements Question<ConnectionTest.Result> {
  private static final String OPTIONS = "options";
  private static final String CONNECTION = "connection";

  /** The steps up to the first that has failed. {@code connector} is empty if it is unknown. */
  public record Result(boolean ok, String connector, List<Item> items) {}

  @Override
  public Class<Result> answerType() {
    return Result.class;
  }

  @Override
  public Result answer(Reach reach) {
    List<Item> items = new ArrayList<>();
    String name = "";
    try {
      Connector connector = reach.checked(end);
      name = connector.name();
      items.add(Item.passed(OPTIONS, "the connector " + connector.name() + " knows them all"));
      if (connects && Reach.isDatabase(connector)) {
        testDatabase(reach, items);
      } else if (connects) {
        testOther(reach, connector, items);
      }
    } catch (RefusedException | JobFailedException e) {
      items.add(
          Item.failed(items.isEmpty() ? OPTIONS : CONNECTION, String.valueOf(e.getMessage())));
    }
    return new Result(items.stream().noneMatch(item -> item.level().equals("failed")), name, items);
  }

  private void testDatabase(Reach reach, List<Item> items) {
    try (Database database = reach.target(end)) {
      Catalog catalog = database.catalog();
      int tables = catalog.tableNames().size();
      items.add(Item.passed(CONNECTION, "logged in to " + database.identity()));
      items.add(Item.passed("table", "this user sees " + Figures.count(tables, "table")));
      items.add(
          catalog
              .obstacleToCreating()
              .map(why -> new Item("warned", "grants", Secrets.mask("as a target, " + why)))
              .orElse(Item.passed("grants", "no right to create tables is found lacking")));
    }
  }

  /** Its options may be complete for only one of its ends. */
  private void testOther(Reach reach, Connector connector, List<Item> items) {
    Findings ofReader = new Findings();
    Optional<ConnectorUse> use =
        use(reach, Role.READER, ofReader)
            .or(
                () ->
                    connector.writes()
                        ? use(reach, Role.WRITER, new Findings())
                        : Optional.empty());
    if (use.isEmpty()) {
      ofReader
          .problems()
          .forEach(
              problem ->
                  items.add(
                      Item.failed(
                          OPTIONS,
                          problem.toString().replaceFirst("^parameter[.:] ?", "")
                              + " A test needs it, though a job could add it.")));
      return;
    }
    try (Store store = use.get().inspect(reach.context())) {
      store.test().forEach(step -> items.add(Item.passed(CONNECTION, step)));
    }
  }

  private Optional<ConnectorUse> use(Reach reach, Role role, Findings findings) {
    return reach
        .side(role, end, findings)
        .map(side -> new ConnectorUse(role, side.connector(), side.options(), null));
  }
}
