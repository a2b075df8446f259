package io.chunjun.connector.redis;

import com.google.common.base.Utf8;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.chunjun.connector.documents.read.Document;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fetches what keys hold, as documents. A key of another type, or one that has gone, has none. */
final class Contents {
  private static final int BYTES_IN_FETCH = 4 << 20;

  private final KeyOptions.Type type;
  private final List<String> wanted;

  /** It grows while the values are small, as nothing tells their size beforehand. */
  private int keysInFetch = 1;

  /** No fields are named when all are wanted. */
  Contents(KeyOptions.Type type, List<String> wanted) {
    this.type = type;
    this.wanted = wanted;
  }

  Iterator<Document> of(Link link, List<byte[]> keys) {
    if (type.isCollection()) {
      return Iterators.concat(Iterators.transform(keys.iterator(), key -> elements(link, key)));
    }
    return Iterators.concat(
        new AbstractIterator<Iterator<Document>>() {
          private int done;

          @Override
          protected @Nullable Iterator<Document> computeNext() {
            List<byte[]> next = keys.subList(done, Math.min(keys.size(), done + keysInFetch));
            done += next.size();
            return next.isEmpty() ? endOfData() : fetch(link, next).iterator();
          }
        });
  }

  private List<Document> fetch(Link link, List<byte[]> keys) {
    String command = type == KeyOptions.Type.HASH ? "HGETALL" : "GET";
    List<@Nullable Object> replies =
        link.pipeline(keys.stream().map(key -> Command.of(command, (Object) key)).toList());
    List<Document> documents = new ArrayList<>();
    long bytes = 1;
    for (int i = 0; i < keys.size(); i++) {
      Object reply =
          Link.isError(replies.get(i), "WRONGTYPE") ? null : link.checked(replies.get(i));
      if (reply instanceof byte[] value) {
        documents.add(ofString(keys.get(i), value));
        bytes += value.length;
      } else if (!Values.list(reply).isEmpty()) {
        documents.add(ofHash(keys.get(i), Values.list(reply)));
        bytes += Values.list(reply).stream().mapToLong(part -> ((byte[]) part).length).sum();
      }
    }
    keysInFetch =
        (int)
            Math.max(
                1,
                Math.min(
                    Math.min(2L * keysInFetch, Pages.SIZE),
                    (long) BYTES_IN_FETCH * keys.size() / bytes));
    return documents;
  }

  private Document ofHash(byte[] key, List<?> pairs) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    String fault = null;
    for (int i = 0; i < pairs.size(); i += 2) {
      fields.put(Values.text(pairs.get(i)), pairs.get(i + 1));
      fault = Utf8.isWellFormed((byte[]) pairs.get(i)) ? fault : "the name of a field is not UTF-8";
    }
    return document(key, fields, fault);
  }

  /** A string is a JSON object's fields, or else one value. */
  private Document ofString(byte[] key, byte[] value) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    boolean wantsFields =
        wanted.stream()
            .anyMatch(name -> !name.equals(RedisOrigin.KEY) && !name.equals(RedisOrigin.VALUE));
    String fault = null;
    if (wanted.isEmpty() || wantsFields) {
      try {
        List<@Nullable Object> all = Tree.parseAll(value);
        fields.putAll(Tree.object(all.size() == 1 ? all.get(0) : null, "its value"));
      } catch (UndecodableException e) {
        fields.put(RedisOrigin.VALUE, value);
        fault =
            wanted.isEmpty() || wanted.contains(RedisOrigin.VALUE)
                ? null
                : "it is no JSON object; read it as the column " + RedisOrigin.VALUE;
      }
    }
    if (wanted.contains(RedisOrigin.VALUE)) {
      fields.putIfAbsent(RedisOrigin.VALUE, value);
    }
    return document(key, fields, fault);
  }

  private Iterator<Document> elements(Link link, byte[] key) {
    boolean isSorted = type == KeyOptions.Type.ZSET;
    Iterator<List<?>> pages =
        type == KeyOptions.Type.LIST
            ? ranges(link, key)
            : new Pages(
                link,
                cursor ->
                    Command.of(isSorted ? "ZSCAN" : "SSCAN", key, cursor, "COUNT", Pages.SIZE));
    Seen seen = new Seen();
    return Iterators.concat(
        Iterators.transform(
            pages,
            page ->
                Lists.partition(page, isSorted ? 2 : 1).stream()
                    .filter(
                        parts -> type == KeyOptions.Type.LIST || seen.add((byte[]) parts.get(0)))
                    .map(parts -> ofElement(key, parts))
                    .toList()
                    .iterator()));
  }

  private Document ofElement(byte[] key, List<?> parts) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put(RedisOrigin.VALUE, parts.get(0));
    if (parts.size() > 1) {
      fields.put(
          RedisOrigin.SCORE, Double.valueOf(Values.text(parts.get(1)).replace("inf", "Infinity")));
    }
    return document(key, fields, null);
  }

  private static Iterator<List<?>> ranges(Link link, byte[] key) {
    return new AbstractIterator<>() {
      private long next;
      private boolean hasMore = true;

      @Override
      protected @Nullable List<?> computeNext() {
        if (!hasMore) {
          return endOfData();
        }
        Object reply = link.attempt("LRANGE", key, next, next + Pages.SIZE - 1);
        List<?> page =
            Link.isError(reply, "WRONGTYPE") ? List.of() : Values.list(link.checked(reply));
        next += page.size();
        hasMore = page.size() == Pages.SIZE;
        return page;
      }
    };
  }

  private Document document(byte[] key, Map<String, @Nullable Object> own, @Nullable String fault) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put(RedisOrigin.KEY, key);
    fields.putAll(own);
    Object named = own.get(RedisOrigin.KEY);
    boolean isAmbiguous =
        named != null
            && !Arrays.equals(key, Values.bytes(named))
            && (wanted.isEmpty() || wanted.contains(RedisOrigin.KEY));
    return new Document(
        Values.text(key),
        fields,
        isAmbiguous
            ? "it has a field _key that is not its key; list only the other columns"
            : fault);
  }
}
