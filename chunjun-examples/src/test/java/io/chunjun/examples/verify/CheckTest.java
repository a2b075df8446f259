package io.chunjun.examples.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code check} says of jobs and syncs, and that it writes nothing. */
class CheckTest {
  private static final String SHOP =
      """
      create table customer (id int primary key, name varchar(40), born date, key by_name (name));
      create table sale (id bigint primary key, customer int not null, total decimal(12,3), foreign key (customer) references customer (id) on delete cascade);
      insert into customer values (1, 'a', null); insert into sale select seq, 1, 0 from seq_1_to_300
      """;

  @Test
  void aJobsItemsSayWhatCouldBeLostAndWhatWouldRun() {
    TestDatabase source = Engine.MARIADB.with(SHOP);
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table sale (id bigint primary key, buyer smallint not null, total numeric(12,2)"
                + " not null); create table line (sale bigint references sale on delete cascade);"
                + " insert into sale values (0, 0, 0)");
    JobBuilder job =
        JobBuilder.from(source, "sale")
            .reading("splitSize", 100)
            .to(target, "sale")
            .writing("writeMode", "upsert", "preSql", List.of("delete from sale where id = 0"));

    String items = itemsOf(Cli.run("check", job.file()).succeeded());

    assertThat(items)
        .contains(
            "passed connection source jdbc:",
            "passed connection target jdbc:postgresql:",
            "passed grants no right is found lacking",
            "passed row security",
            "passed table sale to sale",
            "passed type sale.id: bigint(20) to bigint\n",
            "warned type sale.buyer: customer int(11) to smallint rejects numbers outside -32768 to"
                + " 32767\n",
            "warned type sale.total: decimal(12,3) to numeric(12,2) rejects numbers with over 2"
                + " digits after the point; rejects NULL\n",
            "warned cascades in the target, updating or deleting rows of sale can change line",
            "passed splits sale: 3 splits",
            "delete from sale where id = 0",
            "passed ddl the table _chunjun_ledger would be created",
            "passed guarantee exactly once");
    assertThat(itemsOf(job.writing("round", true).setting("dryRun", true).run().succeeded()))
        .contains("rounds numbers with over 2 digits", "no rows were moved");
    assertThat(
            target.sql(
                "select count(*) from sale; select count(*) from pg_tables where schemaname ="
                    + " 'public'"))
        .isEqualTo("1\n2");
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB,MARIADB",
    "MARIADB,POSTGRESQL",
    "MARIADB,SQLITE",
    "POSTGRESQL,MARIADB",
    "SQLITE,POSTGRESQL"
  })
  void aSyncsStatementsAreShownAndMakeItsTables(Engine from, Engine to) {
    TestDatabase source =
        from == Engine.MARIADB ? from.with(SHOP) : Verified.copy(Engine.MARIADB.with(SHOP), from);
    TestDatabase target = to.empty();

    Cli.Result checked = Cli.run("check", source.url(), target.url()).succeeded();

    assertThat(itemsOf(checked))
        .startsWith("ok ")
        .contains(
            "passed table sale to sale, which is new",
            " type sale.total: ",
            "passed splits customer: read whole",
            "passed guarantee exactly once");
    assertThat(target.attempt("select * from customer").exit()).isNotZero();
    List<String> statements =
        Pattern.compile("(?m)^  passed  ddl +(.*(?:\n {24}.*)*)")
            .matcher(checked.out())
            .results()
            .map(found -> found.group(1))
            .toList();
    target.sql(String.join(";\n", statements));
    assertThat(Cli.run("sync", source.url(), target.url(), "--verify").succeeded().all())
        .doesNotContain("exists already");
  }

  @Test
  void aCreatedColumnsLossesAreThoseOfItsEngineAndTheUsersChoice() {
    TestDatabase source = Engine.MARIADB.with(SHOP);
    Path nothing = Cli.newPath(".db");

    assertThat(
            itemsOf(
                Cli.run(
                        "check",
                        source.url(),
                        Engine.POSTGRESQL.empty().url(),
                        "--column-type",
                        "customer.name=varchar(5)")
                    .succeeded()))
        .contains(
            "customer.born: date to date rejects zero dates\n",
            "customer.name: varchar(40) to varchar(5) rejects values of over 5 characters; rejects"
                + " U+0000\n",
            "passed type sale.customer: int(11) to integer\n");
    assertThat(itemsOf(Cli.run("check", source.url(), "sqlite:" + nothing).succeeded()))
        .contains("would create it")
        .doesNotContain("warned");
    assertThat(itemsOf(Cli.run("check", source.url(), "file:" + nothing).succeeded()))
        .contains("passed table sale to sale");
    assertThat(nothing).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void aMissingRightFailsWithItsGrantAndStopsARunBeforeItsScript(Engine to) {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int primary key, v int); create table u (id int); insert into t"
                + " values (1, 1)");
    TestDatabase target =
        to.with("create table t (id int primary key, v int); insert into t values (9, 9)");
    String user = "narrow_" + target.name();
    target.sql(
        to == Engine.MARIADB
            ? "create user %1$s identified by '%2$s'; grant select, delete on t to %1$s"
                .formatted(user, TestDatabase.PASSWORD)
            : "create user %1$s password '%2$s'; grant select, delete on t to %1$s"
                .formatted(user, TestDatabase.PASSWORD));
    String url = target.url().replace(TestDatabase.USER + ":", user + ":");
    Path job =
        JobBuilder.from(source, "t")
            .to(target, "t")
            .writing("username", user, "preSql", List.of("delete from t"))
            .file();

    Cli.Result checked =
        Cli.run("check", job).refused("failed  grants", "may not INSERT in t", "warned  guarantee");
    Cli.run("check", source.url(), url, "--if-exists", "upsert")
        .refused("may not INSERT, UPDATE in t", "may not create tables", "u has no key");
    Cli.run("run", job).refused("may not INSERT in t");
    Cli.run("sync", source.url(), url, "--tables", "t", "--if-exists", "replace")
        .refused(to == Engine.MARIADB ? "may not INSERT in t" : "may not INSERT, TRUNCATE in t");
    assertThat(target.count("t")).isOne();

    target.sql(checked.out().replaceFirst("(?s).*?run: (GRANT INSERT[^\n]*).*", "$1"));
    Cli.run("run", job).succeeded();
  }

  @Test
  void rowSecurityFailsInTheSourceUnlessTheJobAllowsItAndWarnsInTheTarget() {
    TestDatabase database = Engine.POSTGRESQL.empty();
    String user = "policed_" + database.name();
    database.sql(
        "create user %1$s password '%2$s'; create table t (id int); create table u (id int); grant all on t, u to %1$s; alter table t enable row level security; alter table u enable row level security"
            .formatted(user, TestDatabase.PASSWORD));
    JobBuilder job =
        JobBuilder.from(database, "t")
            .to(database, "u")
            .reading("username", user)
            .writing("username", user);

    Cli.run("check", job.file()).refused("Rows would be missing", "allowRowSecurity");
    assertThat(itemsOf(Cli.run("check", job.reading("allowRowSecurity", true).file()).succeeded()))
        .contains(
            "warned row security policies can hide rows of t",
            "warned row security policies can refuse rows of u");
    String url = database.url().replace(TestDatabase.USER + ":", user + ":");
    assertThat(
            itemsOf(
                Cli.run("check", Engine.SQLITE.with("create table u (id int)").url(), url)
                    .succeeded()))
        .contains("warned row security");
  }

  @Test
  void bothSidesFailuresShowAtOnce() {
    TestDatabase database = Engine.POSTGRESQL.with("create table t (id int)");
    String wrong = database.url().replace(TestDatabase.PASSWORD, "Wr0ngPw7");

    Cli.run("check", JobBuilder.from(database, "gone").to(database, "lost").file())
        .refused("gone", "lost");
    assertThat(
            Cli.run("check", "sqlite:" + Cli.newPath(".db"), wrong)
                .refused("no SQLite file", "password authentication")
                .all())
        .doesNotContain("Wr0ngPw7");
    Cli.run("check", Engine.SQLITE.with("create table t (id int, v int)").url(), database.url())
        .refused("no column \"v\"");
  }

  @Test
  void followingIsCheckedForItsLogAndItsCascades() {
    TestDatabase source = Engine.MARIADB.logging(SHOP);
    TestDatabase target = Engine.POSTGRESQL.empty();

    assertThat(
            itemsOf(
                Cli.run("check", source.url(), target.url(), "--follow", "--map-table", "sale=sold")
                    .succeeded()))
        .contains("passed log", "so the job does it in the target", "CREATE TABLE \"sold\"")
        .doesNotContain("FOREIGN KEY");
    Cli.run("check", source.url(), target.url(), "--follow", "--tables", "sale")
        .refused("failed  cascades", "--ignore-cascades");
    Cli.run("check", Engine.MARIADB.with(SHOP).url(), target.url(), "--follow")
        .refused("failed  log", "log_bin");

    TestDatabase keyless = Engine.POSTGRESQL.with("create table t (id int)");
    Cli.run("check", keyless.url(), Engine.MARIADB.empty().url(), "--follow")
        .refused("REPLICA IDENTITY FULL");
    assertThat(keyless.sql("select count(*) from pg_publication")).isEqualTo("0");
    assertThat(target.count("pg_tables where schemaname = 'public'")).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int|bigint unsigned|rejects negative numbers",
        "decimal(6,4)|double(10,2)|rejects numbers with more digits",
        "smallint|bit(8)|cannot spell in bits",
        "varbinary(16)|binary(16)|values of under 16 bytes",
        "set('a','b')|enum('a','b')|not among its labels",
        "datetime(3)|date|rejects times of day",
        "varchar(9) charset utf8mb4|char(9) charset latin1|rejects trailing spaces; rejects"
            + " characters that latin1 lacks",
        "int|varchar(5)|over 5 characters"
      })
  void eachWayToLoseAValueIsNamed(String from, String to, String loss) {
    TestDatabase database =
        Engine.MARIADB.with("create table a (v " + from + "); create table b (v " + to + ")");

    assertThat(
            Cli.run("check", JobBuilder.from(database, "a").to(database, "b").file())
                .succeeded()
                .out())
        .contains(loss);
  }

  @Test
  void followingMeetsTheTargetsTablesAsItsStartWould() {
    TestDatabase source = Engine.MARIADB.logging("create table t (id int primary key, v int)");
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int)");

    Cli.run("check", source.url(), target.url(), "--follow", "--tables", "typo")
        .refused("no table \"typo\"");
    Cli.run("check", source.url(), target.url(), "--follow").refused("no unique key on (id)");
    target.sql("alter table t add primary key (id)");
    assertThat(Cli.run("check", source.url(), target.url(), "--follow").succeeded().out())
        .contains("the column v would be added to t");
    target.sql("insert into t values (1)");
    Cli.run("check", source.url(), target.url(), "--follow").refused("--if-exists");

    assertThat(target.count("information_schema.columns where table_schema = 'public'")).isOne();
  }

  @Test
  void aWeakerGuaranteeOfEitherSideIsTheJobs() {
    TestDatabase source = Engine.SQLITE.with("create table t (id int)");
    TestDatabase target = Engine.MARIADB.with("create table t (id int) engine MyISAM");
    JobBuilder fromSocket =
        JobBuilder.fromStream(
                "address",
                "127.0.0.1:" + Programs.freePort(),
                "column",
                List.of(JobBuilder.object("name", "id", "type", "int")))
            .readerNamed("socket")
            .to(source, "t");

    assertThat(itemsOf(Cli.run("check", source.url(), target.url()).succeeded()))
        .contains("warned guarantee", "t has no transactions")
        .doesNotContain("passed guarantee");
    assertThat(itemsOf(Cli.run("check", fromSocket.file()).succeeded()))
        .contains("warned guarantee")
        .doesNotContain("passed guarantee");
  }

  @Test
  void aUrlInThePlaceOfAFileShowsNoPassword() {
    String url = "mysql://etl:Kept5ecret@127.0.0.1:1/shop";

    for (Cli.Result result :
        List.of(
            Cli.run("check", url),
            Cli.run("check", url, "./out"),
            Cli.run("check", url, "a.json", "b.json"),
            Cli.run("verify", url),
            Cli.run("run", url))) {
      assertThat(result.refused().all()).doesNotContain("Kept5ecret");
    }
  }

  private static String itemsOf(Cli.Result result) {
    return result.out().replaceAll(" +", " ");
  }
}
