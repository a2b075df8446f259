package io.chunjun.connector.file.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.connector.kit.FileServer;
import io.chunjun.core.connector.Connector;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What every {@link Volume} promises, on a real server of FTP, SFTP, S3 or HDFS. */
@Tag("slow")
public abstract class VolumeContract {
  /** More than any socket or client buffers. */
  protected static final byte[] LARGE = random(24 << 20);

  protected final String root = "/data/" + UUID.randomUUID();
  protected Volume volume;

  protected abstract FileServer.Kind kind();

  protected abstract Volumes volumes(Map<String, Object> options);

  protected FileServer server() {
    return FileServer.shared(kind());
  }

  /** Takes alternating keys and values. */
  protected Volume open(FileServer server, Object... more) throws IOException {
    Map<String, Object> options = new HashMap<>(server.options());
    for (int i = 0; i < more.length; i += 2) {
      options.put((String) more[i], more[i + 1]);
    }
    return volumes(options).open();
  }

  protected static Options parsed(Connector connector, Map<String, Object> options) {
    Map<String, Object> all = new HashMap<>(options);
    all.put("path", "/");
    Findings findings = new Findings();
    Options parsed = connector.readerOptions().parse(all, "", findings);
    findings.refuseIfAny();
    connector.checkReader(parsed, findings);
    findings.refuseIfAny();
    return parsed;
  }

  protected static byte[] random(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  protected static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @BeforeEach
  protected void connect() throws IOException {
    volume = open(server());
  }

  @AfterEach
  protected void disconnect() throws IOException {
    try (Volume own = volume) {
      own.deleteAll(root);
    }
  }

  @Test
  protected void whatIsMissingIsNoError() throws IOException {
    assertThat(volume.find(root + "/a/b")).isEmpty();
    assertThat(volume.list(root + "/a")).isEmpty();
    assertThat(volume.bytes(root + "/a")).isEmpty();
    assertThat(volume.claimed(root + "/a")).isEmpty();
    volume.delete(root + "/a");
    assertThatThrownBy(() -> volume.read(root + "/a", 0)).isInstanceOf(NoSuchFileException.class);
    assertThat(volume.find("/").orElseThrow().isFolder()).isTrue();
  }

  @Test
  protected void oddNamesAreListedAsTheyAreFound() throws IOException {
    List<String> names =
        List.of("a b  c.csv", "杭州 é.csv", "-l", "50% + [x]&#;=.csv", " lead", "st*r", "stor");
    for (String name : names) {
      volume.write(root + "/day=1 é/" + name, bytes(name));
    }
    volume.write(root + "/day=1 é/sub/empty", new byte[0]);
    List<Volume.Entry> listed = volume.list(root + "/day=1 é");
    assertThat(listed).hasSize(names.size() + 1);
    assertThat(listed.stream().filter(entry -> !entry.isFolder()).map(Volume.Entry::name))
        .containsExactlyInAnyOrderElementsOf(names);
    for (Volume.Entry entry : listed) {
      assertThat(volume.find(entry.path())).contains(entry);
      if (!entry.isFolder()) {
        assertThat(entry.modifiedMillis()).isPositive();
        assertThat(volume.bytes(entry.path()).orElseThrow()).isEqualTo(bytes(entry.name()));
      }
    }
    assertThat(volume.bytes(root + "/day=1 é/sub/empty").orElseThrow()).isEmpty();
    volume.delete(root + "/day=1 é/st*r");
    assertThat(volume.list(root + "/day=1 é")).hasSize(names.size());
  }

  @Test
  protected void severalStreamsAreOpenAtOnceAndCanEndEarly() throws IOException {
    volume.write(root + "/large", LARGE);
    try (InputStream first = volume.read(root + "/large", 0);
        InputStream second = volume.read(root + "/large", 5_000_001);
        OutputStream one = volume.create(root + "/one");
        OutputStream two = volume.create(root + "/two")) {
      for (int i = 0; i < 3; i++) {
        one.write(first.readNBytes(1_000_000));
        two.write(second.readNBytes(1_000_000));
        assertThat(volume.find(root + "/large").orElseThrow().size()).isEqualTo(LARGE.length);
      }
    }
    assertThat(
            Arrays.mismatch(
                volume.bytes(root + "/one").orElseThrow(), Arrays.copyOf(LARGE, 3_000_000)))
        .isEqualTo(-1);
    assertThat(
            Arrays.mismatch(
                volume.bytes(root + "/two").orElseThrow(),
                Arrays.copyOfRange(LARGE, 5_000_001, 8_000_001)))
        .isEqualTo(-1);
    assertThat(Arrays.mismatch(volume.bytes(root + "/large").orElseThrow(), LARGE)).isEqualTo(-1);
    try (InputStream atEnd = volume.read(root + "/large", LARGE.length)) {
      assertThat(atEnd.read()).isEqualTo(-1);
    }
  }

  @Test
  protected void aMoveMakesFoldersAndReplaces() throws IOException {
    for (String text : List.of("the first", "second")) {
      volume.write(root + "/staged/a", bytes(text));
      volume.move(root + "/staged/a", root + "/x=1/y=2/b");
      assertThat(volume.bytes(root + "/x=1/y=2/b").orElseThrow()).isEqualTo(bytes(text));
      assertThat(volume.list(root + "/staged")).isEmpty();
    }
    assertThatThrownBy(() -> volume.move(root + "/staged/a", root + "/x=1/y=2/b"))
        .isInstanceOf(IOException.class);
    volume.delete(root + "/x=1");
    assertThat(volume.bytes(root + "/x=1/y=2/b").orElseThrow()).isEqualTo(bytes("second"));
    volume.deleteAll(root + "/x=1");
    assertThat(volume.find(root + "/x=1")).isEmpty();
  }

  @Test
  protected void oneOfManyClaimsWins() throws Exception {
    int rivals = 4;
    int rounds = 8;
    CyclicBarrier together = new CyclicBarrier(rivals);
    ExecutorService threads = Executors.newFixedThreadPool(rivals);
    List<Future<List<Integer>>> wins = new ArrayList<>();
    for (int i = 0; i < rivals; i++) {
      byte[] own = bytes("rival " + i);
      wins.add(
          threads.submit(
              () -> {
                List<Integer> won = new ArrayList<>();
                try (Volume rival = open(server())) {
                  for (int round = 0; round < rounds; round++) {
                    together.await(1, TimeUnit.MINUTES);
                    boolean wonIt = rival.claim(root + "/" + round, own);
                    assertThat(Arrays.equals(rival.claimed(root + "/" + round).orElseThrow(), own))
                        .isEqualTo(wonIt);
                    if (wonIt) {
                      won.add(round);
                    }
                  }
                }
                return won;
              }));
    }
    threads.shutdown();
    List<Integer> all = new ArrayList<>();
    for (Future<List<Integer>> each : wins) {
      all.addAll(each.get());
    }
    assertThat(all)
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, rounds).boxed().toList());
    assertThat(volume.list(root)).hasSize(rounds);
  }

  @Test
  protected void aCloseFromAnotherThreadFailsTheOpenStreams() throws IOException {
    volume.write(root + "/large", LARGE);
    Volume other = open(server());
    InputStream in = other.read(root + "/large", 0);
    OutputStream out = other.create(root + "/cut");
    in.readNBytes(10);
    out.write(LARGE, 0, 10 << 20);
    CompletableFuture.runAsync(other::close).join();
    assertThatThrownBy(in::readAllBytes).isInstanceOf(IOException.class);
    assertThatThrownBy(out::close).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> other.find(root)).isInstanceOf(IOException.class);
  }

  @Test
  protected void aServerThatFallsSilentOrDiesIsAnOutage() throws Exception {
    try (FileServer own = new FileServer(kind());
        Volume doomed = open(own);
        Volume impatient = open(own, "timeout", 2_000);
        Volume waiting = open(own)) {
      doomed.write(root + "/large", LARGE);
      waiting.find(root);
      InputStream in = doomed.read(root + "/large", 0);
      OutputStream out = doomed.create(root + "/cut");
      in.readNBytes(10);
      out.write(LARGE, 0, 3 << 20);
      own.signal("STOP");
      FutureTask<Object> stuck = new FutureTask<>(() -> waiting.find(root));
      new Thread(stuck).start();
      assertThatThrownBy(() -> impatient.find(root)).isInstanceOf(OutageException.class);
      waiting.close();
      assertThatThrownBy(stuck::get).hasCauseInstanceOf(IOException.class);
      own.kill();
      assertThatThrownBy(in::readAllBytes).isInstanceOf(OutageException.class);
      assertThatThrownBy(out::close).isInstanceOf(OutageException.class);
      assertThatThrownBy(out::close).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> doomed.list(root)).isInstanceOf(OutageException.class);
    }
  }
}
