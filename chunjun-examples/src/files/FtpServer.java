import java.io.File;
import java.util.List;
import org.apache.ftpserver.ConnectionConfigFactory;
import org.apache.ftpserver.DataConnectionConfigurationFactory;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.command.CommandFactoryFactory;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.ConcurrentLoginPermission;
import org.apache.ftpserver.usermanager.impl.WritePermission;

/** Apache FtpServer on a loopback port. It ends when its standard input does. */
final class FtpServer {
  private FtpServer() {}

  /** Takes the kind, a folder, the user, the password and the port. */
  public static void main(String[] arguments) throws Exception {
    String kind = arguments[0];
    ListenerFactory listener = new ListenerFactory();
    listener.setServerAddress("127.0.0.1");
    listener.setPort(Integer.parseInt(arguments[4]));
    DataConnectionConfigurationFactory data = new DataConnectionConfigurationFactory();
    data.setPassiveAddress("127.0.0.1");
    data.setActiveLocalAddress("127.0.0.1");
    listener.setDataConnectionConfiguration(data.createDataConnectionConfiguration());
    if (kind.endsWith("FTPS")) {
      SslConfigurationFactory tls = new SslConfigurationFactory();
      tls.setKeystoreFile(new File(arguments[1], "server.p12"));
      tls.setKeystorePassword(arguments[3]);
      tls.setClientAuthentication(kind.startsWith("MUTUAL") ? "NEED" : "NONE");
      listener.setSslConfiguration(tls.createSslConfiguration());
      listener.setImplicitSsl(kind.startsWith("IMPLICIT"));
    }
    FtpServerFactory server = new FtpServerFactory();
    server.addListener("default", listener.createListener());
    ConnectionConfigFactory logins = new ConnectionConfigFactory();
    logins.setMaxLogins(500);
    logins.setMaxThreads(500);
    server.setConnectionConfig(logins.createConnectionConfig());
    if (kind.equals("OLD_FTP")) {
      CommandFactoryFactory commands = new CommandFactoryFactory();
      for (String unknown : List.of("FEAT", "MLSD", "MLST", "OPTS")) {
        commands.addCommand(
            unknown,
            (session, context, request) -> session.write(new DefaultFtpReply(500, "Unknown.")));
      }
      server.setCommandFactory(commands.createCommandFactory());
    }
    for (String name : List.of(arguments[2], "hasty", "reader")) {
      BaseUser user = new BaseUser();
      user.setName(name);
      user.setPassword(arguments[3]);
      user.setHomeDirectory(arguments[1] + "/files");
      user.setMaxIdleTime(name.equals("hasty") ? 1 : 0);
      user.setAuthorities(
          List.of(
              new WritePermission(name.equals("reader") ? "/nowhere" : "/"),
              new ConcurrentLoginPermission(0, 0)));
      server.getUserManager().save(user);
    }
    server.createServer().start();
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
