package io.chunjun.connector.file.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.remote.VolumeContract;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.kit.FileServer;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

class S3VolumeTest extends VolumeContract {
  private static final int SMALLEST_PART = 5 << 20;

  @Override
  protected FileServer.Kind kind() {
    return FileServer.Kind.S3;
  }

  @Override
  protected Volumes volumes(Map<String, Object> options) {
    return new Bucket(parsed(new S3Connector(), options), Map.of());
  }

  @Test
  void aLargeObjectIsUploadedAndMovedInParts() throws IOException {
    try (Volume small =
            open(server(), "partSize", SMALLEST_PART, "copyPartSize", 2 * SMALLEST_PART);
        S3Client own = client()) {
      small.write(root + "/a", LARGE);
      assertThat(own.headObject(to -> to.bucket("lake").key(key("a"))).eTag()).endsWith("-5\"");
      small.move(root + "/a", root + "/b é");
      assertThat(own.headObject(to -> to.bucket("lake").key(key("b é"))).eTag()).endsWith("-3\"");
      assertThat(
              Arrays.mismatch(
                  own.getObjectAsBytes(to -> to.bucket("lake").key(key("b é"))).asByteArray(),
                  LARGE))
          .isEqualTo(-1);
      assertThat(small.list(root)).hasSize(1);
    }
  }

  @Test
  void anAbandonedUploadLeavesNoParts() throws IOException {
    try (S3Client own = client()) {
      try (Volume other = open(server())) {
        other.create(root + "/closed").write(LARGE);
        assertThat(uploads(own)).containsExactly(key("closed"));
      }
      assertThat(uploads(own)).isEmpty();
      assertThat(volume.find(root + "/closed")).isEmpty();
      own.createMultipartUpload(to -> to.bucket("lake").key(key("staged/killed")));
      own.createMultipartUpload(to -> to.bucket("lake").key(key("staged2/foreign")));
      volume.deleteAll(root + "/staged");
      assertThat(uploads(own)).containsExactly(key("staged2/foreign"));
    }
  }

  @Test
  void listsComeInPagesAndMarkersAreFolders() throws IOException {
    try (Volume paged = open(server(), "fetchSize", 2);
        S3Client own = client()) {
      for (String name : List.of("a", "b/1", "b/2", "b/3", "c", "d", "e/", "e_$folder$", "f")) {
        own.putObject(to -> to.bucket("lake").key(key(name)), RequestBody.empty());
      }
      assertThat(
              paged.list(root).stream().map(entry -> entry.name() + (entry.isFolder() ? "/" : "")))
          .containsExactlyInAnyOrder("a", "b/", "c", "d", "e/", "f");
      assertThat(paged.find(root + "/e").orElseThrow().isFolder()).isTrue();
      assertThat(paged.list(root + "/e")).isEmpty();
      paged.delete(root + "/e");
      assertThat(paged.find(root + "/e")).isEmpty();
    }
  }

  @Test
  void theCertificateAndItsNameAreChecked() throws IOException {
    String authority = server().folder().resolve("server.pem").toString();
    try (Volume trusting =
            open(
                server(),
                "endpoint",
                "localhost:" + server().port(1),
                "caFile",
                authority,
                "pathStyleAccessEnabled",
                true);
        Volume untrusting = open(server(), "endpoint", "https://localhost:" + server().port(1));
        Volume byAddress =
            open(
                server(),
                "endpoint",
                "https://127.0.0.1:" + server().port(1),
                "caFile",
                authority)) {
      trusting.write(root + "/a", bytes("safe"));
      assertThat(volume.bytes(root + "/a").orElseThrow()).isEqualTo(bytes("safe"));
      assertThatThrownBy(() -> untrusting.find(root))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("caFile");
      assertThatThrownBy(() -> byAddress.find(root))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("not trusted");
    }
  }

  @Test
  void aMissingBucketIsNoMissingFile() throws IOException {
    try (Volume other = open(server(), "bucket", "pond", "region", "eu-west-1")) {
      assertThatThrownBy(() -> other.find(root)).hasMessageContaining("Create the bucket");
    }
  }

  private String key(String name) {
    return root.substring(1) + "/" + name;
  }

  private List<String> uploads(S3Client own) {
    return own.listMultipartUploads(all -> all.bucket("lake").prefix(key(""))).uploads().stream()
        .map(upload -> upload.key())
        .toList();
  }

  private S3Client client() {
    return S3Client.builder()
        .endpointOverride(URI.create("http://127.0.0.1:" + server().port(0)))
        .region(Region.US_EAST_1)
        .credentialsProvider(() -> AwsBasicCredentials.create(FileServer.USER, FileServer.PASSWORD))
        .build();
  }
}
