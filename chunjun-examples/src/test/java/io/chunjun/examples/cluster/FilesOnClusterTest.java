package io.chunjun.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The files jar is the largest that travels with a job, and its formats have native code. */
@Tag("slow")
class FilesOnClusterTest {
  @Test
  void aSyncGoesThroughParquetAndBack() throws IOException {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 100);
    TestDatabase target = Engine.POSTGRESQL.empty();
    Path folder = Cli.newPath("");

    try (FlinkCluster cluster = new FlinkCluster(2)) {
      Cli.run(
              "sync",
              source.url(),
              "file:" + folder,
              "--target-option",
              "fileType=parquet",
              "--address",
              cluster.address())
          .succeeded();
      Cli.run("sync", "file:" + folder, target.url(), "--address", cluster.address()).succeeded();
    }

    assertThat(folder.resolve("t/t.parquet")).exists();
    Numbers.assertEachOnce(target, 100);
  }
}
