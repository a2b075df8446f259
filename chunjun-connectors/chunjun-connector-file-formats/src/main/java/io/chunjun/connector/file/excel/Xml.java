package io.chunjun.connector.file.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Values;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.jspecify.annotations.Nullable;

/** Steps through the elements of a part of an xlsx file, and holds no more than one. */
final class Xml implements Closeable {
  static final int LONGEST_TEXT = 32_767;

  /** Room for the longest text, with each character escaped. */
  private static final int MOST_BYTES_IN_A_STEP = 1 << 20;

  private static final int LONGEST_ESCAPE = 7;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final InputStream in;
  private final XMLStreamReader xml;
  private long bytesInStep;
  private int depth;

  Xml(PackagePart part) throws IOException {
    in =
        new ProxyInputStream(part.getInputStream()) {
          @Override
          protected void afterRead(int bytes) {
            bytesInStep += bytes;
            if (bytesInStep > MOST_BYTES_IN_A_STEP) {
              throw new UncheckedIOException(
                  new IOException(
                      "it has over 1 MiB in one cell or element, which no spreadsheet has. It may"
                          + " be a zip bomb"));
            }
          }
        };
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Newer JDKs count each &amp; towards these.
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    try {
      // A reader, since the parser would print its complaint about a byte.
      PushbackReader text = new PushbackReader(new InputStreamReader(in, UTF_8.newDecoder()));
      int first = text.read();
      if (first >= 0 && first != '\uFEFF') {
        text.unread(first);
      }
      xml = factory.createXMLStreamReader(text);
    } catch (XMLStreamException | CharacterCodingException e) {
      throw Damage.of(e);
    }
  }

  /**
   * The name of the next element that begins, or of one that ends after a slash; empty at the end.
   */
  String next() throws IOException {
    bytesInStep = 0;
    return step(null);
  }

  boolean isAtDepth(int level) {
    return depth == level;
  }

  @Nullable String attribute(String name) {
    return xml.getAttributeValue(null, name);
  }

  /** The text of the element that has just begun. */
  String text() throws IOException {
    StringBuilder text = new StringBuilder();
    step(text);
    return text.toString();
  }

  /** The same for a string, whose runs it joins without their phonetic readings. */
  String richText() throws IOException {
    StringBuilder text = new StringBuilder();
    boolean isReading = false;
    for (int own = depth; depth >= own; ) {
      String name = step(null);
      isReading = name.equals("rPh") || (isReading && !name.equals("/rPh"));
      if (name.equals("t") && !isReading) {
        text.append(unescaped(text()));
      }
    }
    return text.toString();
  }

  static String unescaped(String text) {
    return text.length() < LONGEST_ESCAPE || !text.contains("_x")
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        String.valueOf((char) Integer.parseInt(code.group(1), 16))));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private String step(@Nullable StringBuilder text) throws IOException {
    try {
      while (xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          Values.checkDepth(++depth);
          return xml.getLocalName();
        } else if (event == XMLStreamConstants.END_ELEMENT) {
          depth--;
          return "/" + xml.getLocalName();
        } else if (text != null && xml.hasText() && event != XMLStreamConstants.COMMENT) {
          text.append(xml.getText());
        }
      }
      return "";
    } catch (XMLStreamException e) {
      throw Damage.of("its XML is broken");
    }
  }
}
