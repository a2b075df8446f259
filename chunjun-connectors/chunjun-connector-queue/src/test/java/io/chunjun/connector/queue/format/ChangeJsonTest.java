package io.chunjun.connector.queue.format;

import static io.chunjun.connector.queue.format.Samples.format;
import static io.chunjun.connector.queue.format.Samples.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeJsonTest {
  private static final String DDL = "id INT, v STRING";

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      emptyValue = "",
      textBlock =
          """
          debezium-json # {'op':'r','after':{'id':1,'v':'a'}}                                     # 1|a
          debezium-json # {'payload':{'op':'u','before':{'id':1,'v':'a'},'after':{'id':2,'v':null}}} # -U 1|a; +U 2|NULL
          debezium-json # {'op':'u','before':null,'after':{'id':1,'v':'b'}}                       # +U 1|b
          debezium-json # {'op':'d','before':{'id':1},'after':null}                               # -D 1|NULL
          debezium-json # {'schema':null,'payload':null}                                          # ``
          canal-json    # {'type':'INSERT','isDdl':false,'data':[{'id':'1'},{'id':'2'},{'id':'3'}]} # 1|NULL; 2|NULL; 3|NULL
          canal-json    # {'type':'UPDATE','data':[{'id':'1','v':'b'}],'old':[{'v':null}]}        # -U 1|NULL; +U 1|b
          canal-json    # {'type':'ALTER','isDdl':true,'data':null}                               # ``
          maxwell-json  # {'type':'update','data':{'id':9,'v':'b'},'old':{'id':2}}                # -U 2|b; +U 9|b
          maxwell-json  # {'type':'bootstrap-insert','data':{'id':1,'v':'a'}}                     # 1|a
          maxwell-json  # {'type':'delete','data':{'id':1,'v':'a'}}                               # -D 1|a
          change-json   # {'type':'UPDATE','before':{'id':1},'after':{'id':1,'v':'b'}}            # +U 1|b
          """)
  void aMessageGivesItsRows(String name, String message, String rows) throws UndecodableException {
    assertThat(read(format(name), DDL, message)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          debezium-json # {'id':1}                                                    # lacks the member op
          debezium-json # {'op':'t','source':{'table':'orders'}}                      # orders was truncated
          debezium-json # {'op':'u','after':{'id':1,'v':'__debezium_unavailable_value'}} # lacks the unchanged value of v
          canal-json    # {'type':'TRUNCATE','isDdl':true,'table':'orders'}           # orders was truncated
          canal-json    # {'type':'UPDATE','data':[{'id':1},{'id':2}],'old':[{}]}     # not one for each
          maxwell-json  # {'type':'update','data':{'id':1},'old':{}}                  # UPDATE lacks the field v
          canal-json    # {'type':'UPDATE','data':[{'id':1}],'old':[{}]}              # UPDATE lacks the field v
          maxwell-json  # {'type':'delete'}                                           # lacks the row
          """)
  void whatCannotBeAppliedNamesItsCause(String name, String message, String cause) {
    assertThatThrownBy(() -> read(format(name), DDL, message)).hasMessageContaining(cause);
  }

  @Test
  void debeziumsSchemaSaysWhatItsNumbersMean() throws UndecodableException {
    String message =
        """
        {'schema':{'fields':[{'field':'after','fields':[{'field':'d','name':'io.debezium.time.Date'},
          {'field':'ts','name':'io.debezium.time.MicroTimestamp'},
          {'field':'m','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},
          {'field':'bits','type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'10'}}]}]},
         'payload':{'op':'c','after':{'d':-1,'ts':1529507596945104,'m':'MDk=','bits':'AQI='}}}
        """;

    assertThat(
            read(
                format("debezium-json"),
                "d DATE, ts TIMESTAMP(6), m DECIMAL(9, 2), bits STRING",
                message))
        .isEqualTo("1969-12-31|2018-06-20 15:13:16.945104|123.45|1000000001");
  }

  @Test
  void withoutTheSchemaATimeNeedsItsUnit() throws UndecodableException {
    String message = "{'op':'c','after':{'ts':1529476623000}}";

    assertThatThrownBy(() -> read(format("debezium-json"), "ts TIMESTAMP(3)", message))
        .hasMessageContaining("set timeUnit");
    assertThat(read(format("debezium-json", "timeUnit", "millis"), "ts TIMESTAMP(3)", message))
        .isEqualTo("2018-06-20 06:37:03");
  }

  @Test
  void theJobCanSayWhatAMissingFieldMeans() throws UndecodableException {
    assertThat(
            read(
                format("maxwell-json", "failOnMissingField", false),
                DDL,
                "{'type':'update','data':{'id':1}}"))
        .isEqualTo("+U 1|NULL");
    assertThatThrownBy(
            () ->
                read(
                    format("debezium-json", "failOnMissingField", true),
                    DDL,
                    "{'op':'c','after':{'id':1}}"))
        .hasMessageContaining("INSERT lacks the field v");
  }

  @Test
  void otherTablesCanBeLeftOut() throws UndecodableException {
    Format orders = format("maxwell-json", "tableInclude", "orders_\\d", "databaseInclude", "shop");
    String message = "{'database':'%s','table':'%s','type':'insert','data':{'id':%d}}";

    assertThat(
            read(
                orders,
                DDL,
                message.formatted("shop", "orders_1", 1)
                    + message.formatted("shop", "users", 2)
                    + message.formatted("hr", "orders_1", 3)))
        .isEqualTo("1|NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          debezium-json # {'before':{'id':1,'v':'AA=='},'after':{'id':1,'v':'/w=='},'source':{'db':'s','table':'t','ts_ms':5000},'op':'u'
          canal-json    # 'pkNames':['id'],'data':[{'id':'1','v':'ÿ'}],'old':[{'v':'\\u0000'}]}
          maxwell-json  # 'type':'update','ts':5,'primary_key_columns':['id'],'data':{'id':1,'v':'/w=='},'old':{'v':'AA=='}}
          change-json   # 'table':'t','type':'UPDATE','time':'1970-01-01T00:00:05Z','primaryKey':{'id':1},'before':{'id':1,'v':'AA=='},'after':
          """)
  void anUpdateIsOneMessage(String name, String part) {
    RowChange update =
        new RowChange(
            "s",
            "t",
            RowChange.Type.UPDATE,
            Instant.ofEpochSecond(5),
            json("{'id':1}"),
            json("{'id':1,'v':'AA=='}"),
            json("{'id':1,'v':'/w=='}"),
            Set.of("v"));

    assertThat(((ChangeFormat) format(name)).encode(update))
        .asString(UTF_8)
        .contains(part.replace('\'', '"'));
  }

  private static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }
}
