package io.chunjun.connector.mysql.log;

import io.chunjun.connector.kit.MySql;
import io.chunjun.connector.kit.Server;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MySqlDdlTest extends DdlContract {
  @Override
  Server server() {
    return MySql.shared();
  }
}
