package io.chunjun.connector.file.hdfs;

import com.google.common.collect.MapMaker;
import io.chunjun.connector.file.remote.Sockets;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.StandardSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the sockets of one client. Hadoop shares an RPC client, with the settings of its first
 * user, among all whose factories are equal; these are equal only within a client.
 */
final class OwnSockets extends StandardSocketFactory implements Configurable {
  private static final String ID = "chunjun.sockets";
  private static final Map<String, Sockets> BY_ID = new MapMaker().weakValues().makeMap();

  private Configuration configuration = new Configuration(false);
  private String id = "";

  /** Has a client of this configuration make its sockets here. */
  static Sockets installIn(Configuration configuration) {
    Sockets sockets = new Sockets();
    String id = UUID.randomUUID().toString();
    BY_ID.put(id, sockets);
    configuration.set(ID, id);
    configuration.set("hadoop.rpc.socket.factory.class.default", OwnSockets.class.getName());
    return sockets;
  }

  @Override
  public Socket createSocket() throws IOException {
    Sockets sockets = BY_ID.get(id);
    if (sockets == null) {
      throw new IOException("the connection was closed");
    }
    return sockets.add(super.createSocket());
  }

  @Override
  public void setConf(Configuration given) {
    configuration = given;
    id = given.get(ID, "");
  }

  @Override
  public Configuration getConf() {
    return configuration;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OwnSockets sockets && id.equals(sockets.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }
}
