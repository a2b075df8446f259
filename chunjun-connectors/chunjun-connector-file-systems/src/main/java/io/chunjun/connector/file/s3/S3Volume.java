package io.chunjun.connector.file.s3;

import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A bucket's objects as files. A folder is there while a key starts with its name and a slash. */
final class S3Volume implements Volume {
  private static final Logger LOG = LoggerFactory.getLogger(S3Volume.class);
  private static final Pattern URL = Pattern.compile("(?s)s3[an]?://([^/]*)(.*)");
  private static final int BEYOND_THE_END = 416;
  private static final int MOST_PARTS = 10_000;

  private final Requests requests;
  private final String bucket;
  private final Bucket.Limits limits;

  S3Volume(Requests requests) {
    this.requests = requests;
    this.bucket = requests.bucket().name();
    this.limits = requests.bucket().limits();
  }

  @Override
  public Optional<Entry> find(String path) throws IOException {
    Optional<Entry> file = path.equals("/") ? Optional.empty() : object(path);
    if (file.filter(entry -> entry.size() > 0).isPresent()) {
      return file;
    }
    // Some tools mark a folder by an empty object of its name.
    ListObjectsV2Response below = page(path, 1, null);
    boolean isFolder =
        path.equals("/") || !below.contents().isEmpty() || !below.commonPrefixes().isEmpty();
    return isFolder ? Optional.of(folder(path)) : file;
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    List<Entry> files = new ArrayList<>();
    Set<Entry> entries = new LinkedHashSet<>();
    String token = null;
    do {
      ListObjectsV2Response page = page(folder, limits.page(), token);
      for (CommonPrefix prefix : page.commonPrefixes()) {
        if (prefix.prefix().equals("/")) {
          throw new IOException(
              "it has keys that start with a slash. Rename them, or name a folder");
        }
        entries.add(folder("/" + prefix.prefix().substring(0, prefix.prefix().length() - 1)));
      }
      for (S3Object object : page.contents()) {
        if (!object.key().endsWith("/")
            && !(object.key().endsWith("_$folder$") && object.size() == 0)) {
          files.add(file("/" + object.key(), object.size(), object.lastModified()));
        }
      }
      boolean hasMore = Boolean.TRUE.equals(page.isTruncated());
      token = hasMore ? page.nextContinuationToken() : null;
      if (hasMore && token == null) {
        throw new IOException(
            "the store cuts the list short, and knows no ListObjectsV2. Upgrade it");
      }
    } while (token != null);
    files.stream()
        .filter(file -> file.size() > 0 || !entries.contains(folder(file.path())))
        .forEach(entries::add);
    return List.copyOf(entries);
  }

  @Override
  public InputStream read(String file, long offset) throws IOException {
    ResponseInputStream<GetObjectResponse> in;
    try {
      in =
          requests.send(
              s3 ->
                  s3.getObject(
                      to ->
                          to.bucket(bucket)
                              .key(key(file))
                              .range(offset == 0 ? null : "bytes=" + offset + "-")));
    } catch (Requests.Refusal e) {
      if (e.status() == BEYOND_THE_END) {
        return InputStream.nullInputStream();
      }
      throw e;
    }
    if (offset > 0
        && !String.valueOf(in.response().contentRange()).startsWith("bytes " + offset + "-")) {
      in.abort();
      throw new IOException(
          "the store ignores a request's range. Set splitSize above the file's size");
    }
    return new ObjectDownload(requests, file, in);
  }

  @Override
  public OutputStream create(String file) {
    return new ObjectUpload(requests, key(file));
  }

  /**
   * The copy appears at once and whole. A crash after it leaves both, and the move is made again.
   */
  @Override
  public void move(String from, String to) throws IOException {
    long size = object(from).orElseThrow(() -> new NoSuchFileException(from)).size();
    if (size <= limits.copyBytes()) {
      requests.send(
          s3 ->
              s3.copyObject(
                  copy ->
                      copy.sourceBucket(bucket)
                          .sourceKey(key(from))
                          .destinationBucket(bucket)
                          .destinationKey(key(to))));
    } else {
      copyInParts(key(from), key(to), size);
    }
    deleteKey(key(from));
  }

  @Override
  public boolean movesFolders() {
    return false;
  }

  @Override
  public boolean claim(String path, byte[] content) throws IOException {
    return new Claims(requests).claim(key(path), content);
  }

  @Override
  public Optional<byte[]> claimed(String path) throws IOException {
    return bytes(path);
  }

  /** It looks first, since in a bucket with versions a blind delete leaves a marker. */
  @Override
  public void delete(String path) throws IOException {
    if (!path.equals("/") && object(path).isPresent()) {
      deleteKey(key(path));
      return;
    }
    ListObjectsV2Response below = page(path, 2, null);
    if (below.commonPrefixes().isEmpty()
        && below.contents().stream().map(S3Object::key).toList().equals(List.of(prefix(path)))) {
      deleteKey(prefix(path));
    }
  }

  /** With the parts of the uploads that a killed process has left in the folder. */
  @Override
  public void deleteAll(String path) throws IOException {
    if (path.equals("/") || object(path).isEmpty()) {
      try {
        requests
            .send(s3 -> s3.listMultipartUploads(all -> all.bucket(bucket).prefix(prefix(path))))
            .uploads()
            .stream()
            .filter(upload -> upload.key().startsWith(prefix(path)))
            .forEach(
                upload -> requests.abort(new Requests.Multipart(upload.key(), upload.uploadId())));
      } catch (Requests.Refusal e) {
        LOG.info("Unfinished uploads in {} cannot be listed", path, e);
      }
    }
    Volume.super.deleteAll(path);
  }

  @Override
  public String absolute(String path) throws IOException {
    Matcher url = URL.matcher(path);
    if (url.matches() && !url.group(1).equals(bucket)) {
      throw new IOException("it is not in the bucket " + bucket + ". Change the option bucket");
    }
    return Locations.resolved("/", url.matches() ? url.group(2) : path);
  }

  @Override
  public void close() {
    requests.close();
  }

  private void copyInParts(String from, String to, long size) throws IOException {
    long step = Math.max(limits.copyBytes(), size / MOST_PARTS + 1);
    Requests.Multipart upload = requests.begin(to);
    try {
      List<String> tags = new ArrayList<>();
      for (long start = 0; start < size; start += step) {
        String range = "bytes=" + start + "-" + (Math.min(size, start + step) - 1);
        tags.add(
            requests
                .send(
                    s3 ->
                        s3.uploadPartCopy(
                            copy ->
                                copy.sourceBucket(bucket)
                                    .sourceKey(from)
                                    .copySourceRange(range)
                                    .destinationBucket(bucket)
                                    .destinationKey(to)
                                    .uploadId(upload.id())
                                    .partNumber(tags.size() + 1)))
                .copyPartResult()
                .eTag());
      }
      requests.complete(upload, tags, size);
    } catch (IOException | RuntimeException e) {
      requests.abort(upload);
      throw e;
    }
  }

  private Optional<Entry> object(String path) throws IOException {
    try {
      HeadObjectResponse head =
          requests.send(s3 -> s3.headObject(to -> to.bucket(bucket).key(key(path))));
      return Optional.of(file(path, head.contentLength(), head.lastModified()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (Requests.Refusal e) {
      // The answer to HEAD has no words. That to a list has, if the cause is the same.
      ListObjectsV2Response below = page(path, 1, null);
      if (below.contents().isEmpty() && below.commonPrefixes().isEmpty()) {
        throw e;
      }
      // A key's rights can begin only below this folder.
      return Optional.empty();
    }
  }

  private ListObjectsV2Response page(String folder, int keys, @Nullable String token)
      throws IOException {
    return requests.send(
        s3 ->
            s3.listObjectsV2(
                all ->
                    all.bucket(bucket)
                        .prefix(prefix(folder))
                        .delimiter("/")
                        .encodingType(EncodingType.URL)
                        .maxKeys(keys)
                        .continuationToken(token)));
  }

  private void deleteKey(String key) throws IOException {
    requests.send(s3 -> s3.deleteObject(to -> to.bucket(bucket).key(key)));
  }

  private static String key(String path) {
    return path.substring(1);
  }

  private static String prefix(String folder) {
    return folder.equals("/") ? "" : key(folder) + "/";
  }

  private static Entry folder(String path) {
    return new Entry(path, true, 0, 0);
  }

  /** Only a list tells the fraction of a second. */
  private static Entry file(String path, long size, Instant modified) {
    return new Entry(path, false, size, modified.truncatedTo(ChronoUnit.SECONDS).toEpochMilli());
  }
}
