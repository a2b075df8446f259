import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.server.ServerBuilder;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.config.keys.AuthorizedKeysAuthenticator;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache SSHD on a loopback port. It ends when its standard input does. */
final class SftpServer {
  private SftpServer() {}

  /** Takes the kind, a folder, the user, the password and the port. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[1]);
    SimpleGeneratorHostKeyProvider keys =
        new SimpleGeneratorHostKeyProvider(folder.resolve("host.key"));
    boolean isOld = arguments[0].startsWith("OLD");
    if (isOld) {
      keys.setAlgorithm("RSA");
    }
    var key = keys.loadKeys(null).get(0).getPublic();
    Files.writeString(folder.resolve("host.fingerprint"), KeyUtils.getFingerPrint(key));
    Files.writeString(folder.resolve("host.pub"), PublicKeyEntry.toString(key));
    SshServer server = SshServer.setUpDefaultServer();
    server.setHost("127.0.0.1");
    server.setPort(Integer.parseInt(arguments[4]));
    server.setKeyPairProvider(keys);
    if (isOld) {
      server.setSignatureFactories(List.of(BuiltinSignatures.rsa));
      server.setKeyExchangeFactories(List.of(ServerBuilder.DH2KEX.apply(BuiltinDHFactories.dhg14)));
    }
    server.setPasswordAuthenticator(
        (user, password, session) -> user.equals(arguments[2]) && password.equals(arguments[3]));
    server.setPublickeyAuthenticator(
        (user, offered, session) ->
            new AuthorizedKeysAuthenticator(folder.resolve("authorized_keys"))
                .authenticate(user, offered, session));
    server.setFileSystemFactory(new VirtualFileSystemFactory(folder.resolve("files")));
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.start();
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
