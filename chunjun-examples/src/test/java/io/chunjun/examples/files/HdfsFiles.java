package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.kit.FileServer;
import io.chunjun.connector.kit.contract.JobOptions;
import java.util.List;
import java.util.Optional;

/** The files of HDFS, as Hadoop's own client in the server's process sees them. */
final class HdfsFiles extends ServerFiles {
  private final FileServer server;

  HdfsFiles(FileServer server, String root) {
    super(server.options(), root);
    this.server = server;
  }

  @Override
  public String connector() {
    return "hdfs";
  }

  @Override
  public Optional<List<String>> list(String folder) {
    return server
        .hadoop("LIST", folder, new byte[0])
        .map(names -> new String(names, UTF_8).lines().toList());
  }

  @Override
  public byte[] read(String file) {
    return server.hadoop("GET", file, new byte[0]).orElseThrow();
  }

  @Override
  public void write(String file, byte[] content) {
    server.hadoop("PUT", file, content).orElseThrow();
  }

  @Override
  public void deleteAll(String folder) {
    server.hadoop("DELETE", folder, new byte[0]);
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options.with("defaultFS", "defaultFS", "hdfs://127.0.0.1:" + port);
  }
}
