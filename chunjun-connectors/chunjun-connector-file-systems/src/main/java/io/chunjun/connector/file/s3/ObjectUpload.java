package io.chunjun.connector.file.s3;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.remote.Upload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * An object on its way: by one request if it is small, else in parts. Only the close makes it
 * appear.
 */
final class ObjectUpload extends Upload {
  /** An upload can have 10,000 parts, and its size is not known ahead. */
  private static final int PARTS_OF_ONE_SIZE = 1_000;

  private static final long LARGEST_PART = 5L << 30;

  private final Requests requests;
  private final Bucket bucket;
  private final String key;
  private final List<String> tags = new ArrayList<>();
  private Part part = new Part();
  private Requests.@Nullable Multipart upload;
  private long size;

  ObjectUpload(Requests requests, String key) {
    this.requests = requests;
    this.bucket = requests.bucket();
    this.key = key;
  }

  /** {@code request} has all but the bucket and what follows from the part. */
  static void put(Requests requests, PutObjectRequest.Builder request, Part part)
      throws IOException {
    Bucket bucket = requests.bucket();
    request
        .bucket(bucket.name())
        .contentMD5(part.digest())
        .overrideConfiguration(
            call -> call.apiCallAttemptTimeout(part.patience(bucket.limits().timeout())));
    requests.send(s3 -> s3.putObject(request.build(), part.body()));
  }

  @Override
  protected void send(byte[] bytes, int offset, int length) throws IOException {
    requests.checkOpen();
    for (int done = 0; done < length; ) {
      if (part.size() == partBytes()) {
        sendPart();
      }
      int count = (int) Math.min(length - done, partBytes() - part.size());
      part.add(bytes, offset + done, count);
      done += count;
    }
    size += length;
  }

  @Override
  protected void complete() throws IOException {
    if (upload == null) {
      put(requests, PutObjectRequest.builder().key(key), part);
      part.close();
    } else {
      sendPart();
      requests.complete(requireNonNull(upload), tags, size);
    }
  }

  @Override
  protected void abandon() {
    part.close();
    if (upload != null) {
      requests.abort(upload);
    }
  }

  private long partBytes() {
    return Math.min(LARGEST_PART, bucket.limits().partBytes() << (tags.size() / PARTS_OF_ONE_SIZE));
  }

  private void sendPart() throws IOException {
    if (upload == null) {
      upload = requests.begin(key);
    }
    String id = upload.id();
    String digest = part.digest();
    Duration patience = part.patience(bucket.limits().timeout());
    tags.add(
        requests
            .send(
                s3 ->
                    s3.uploadPart(
                        to ->
                            to.bucket(bucket.name())
                                .key(key)
                                .uploadId(id)
                                .partNumber(tags.size() + 1)
                                .contentMD5(digest)
                                .overrideConfiguration(
                                    call -> call.apiCallAttemptTimeout(patience)),
                        part.body()))
            .eTag());
    part.close();
    part = new Part();
  }
}
