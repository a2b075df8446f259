package io.chunjun.connector.file.excel;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteStreams;
import io.chunjun.connector.file.binary.Damage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackageAccess;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.openxml4j.opc.PackageRelationship;
import org.apache.poi.openxml4j.util.ZipSecureFile;
import org.apache.poi.ss.util.CellRangeAddress;

/** A workbook of XML in a zip archive. */
final class XlsxBook implements Book {
  private static final long MOST_UNPACKED = 4L << 30;

  /** POI holds the lists of parts in memory. */
  private static final long LARGEST_LIST = 4 << 20;

  private static final int MOST_STYLES = 1 << 17;
  private static final int MOST_SHEETS = 10_000;

  static {
    // A sheet of equal cells packs as well as a bomb does, so sizes are checked instead.
    ZipSecureFile.setMinInflateRatio(0);
    ZipSecureFile.setMaxFileCount(2L * MOST_SHEETS);
  }

  private final OPCPackage archive;
  private final List<String> names = new ArrayList<>();
  private final List<PackagePart> sheets = new ArrayList<>();
  private final Map<String, CellRangeAddress> written = new HashMap<>();
  private final List<NumberStyle> styles = new ArrayList<>();
  private final SharedTexts texts = new SharedTexts();
  private boolean from1904;

  XlsxBook(Path file) throws IOException {
    checkArchive(file);
    try {
      archive = OPCPackage.open(file.toFile(), PackageAccess.READ);
    } catch (InvalidFormatException | IllegalArgumentException e) {
      throw other();
    }
    try {
      readParts();
    } catch (InvalidFormatException e) {
      close();
      throw Damage.of(e);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public List<String> sheets() {
    return names;
  }

  @Override
  public Rows rows(int sheet) throws IOException {
    return new XlsxRows(
        new Xml(sheets.get(sheet)), texts, styles, from1904, written(sheet).isPresent());
  }

  @Override
  public Optional<CellRangeAddress> written(int sheet) {
    return Optional.ofNullable(written.get(names.get(sheet)));
  }

  @Override
  public void close() throws IOException {
    archive.revert();
    texts.close();
  }

  /** POI checks neither the sums nor the sizes that an archive states. */
  private static void checkArchive(Path file) throws IOException {
    try (ZipFile zip = opened(file)) {
      long total = 0;
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        total += Math.min(entry.getSize(), MOST_UNPACKED + 1);
        if (total > MOST_UNPACKED
            || (entry.getName().matches("(?i).*\\.rels|\\[Content_Types].xml|docProps/core.xml")
                && entry.getSize() > LARGEST_LIST)) {
          throw new IOException(
              "it unpacks to over 4 GiB, or a list of its parts to over 4 MiB. It may be a zip"
                  + " bomb");
        }
        try (CheckedInputStream in =
            new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
          if (ByteStreams.exhaust(ByteStreams.limit(in, entry.getSize() + 1)) != entry.getSize()
              || in.getChecksum().getValue() != entry.getCrc()) {
            throw new ZipException("a part's size or checksum is wrong");
          }
        } catch (ZipException | EOFException e) {
          throw Damage.of(e);
        }
      }
    }
  }

  private static ZipFile opened(Path file) throws IOException {
    try {
      return ZipFile.builder().setPath(file).get();
    } catch (IOException e) {
      throw Damage.of(e);
    }
  }

  private void readParts() throws IOException, InvalidFormatException {
    PackagePart book = null;
    for (PackageRelationship relation : archive.getRelationships()) {
      book =
          relation.getRelationshipType().endsWith("/officeDocument")
              ? archive.getPart(relation)
              : book;
    }
    if (book == null || !book.getContentType().matches(".*(spreadsheetml|ms-excel).*\\+xml")) {
      throw other();
    }
    readBook(book);
    for (PackageRelationship relation : book.getRelationships()) {
      if (relation.getRelationshipType().endsWith("/styles")) {
        readStyles(book.getRelatedPart(relation));
      } else if (relation.getRelationshipType().endsWith("/sharedStrings")) {
        try (Xml xml = new Xml(book.getRelatedPart(relation))) {
          for (String name = xml.next(); !name.isEmpty(); name = xml.next()) {
            if (name.equals("si")) {
              texts.add(xml.richText());
            }
          }
        }
      }
    }
  }

  private void readBook(PackagePart book) throws IOException, InvalidFormatException {
    try (Xml xml = new Xml(book)) {
      for (String name = xml.next(); !name.isEmpty(); name = xml.next()) {
        if (name.equals("workbookPr")) {
          from1904 |= String.valueOf(xml.attribute("date1904")).matches("1|true");
        } else if (name.equals("sheet")) {
          PackageRelationship relation = book.getRelationship(xml.attribute("id"));
          if (relation.getRelationshipType().endsWith("/worksheet")) {
            names.add(Xml.unescaped(String.valueOf(xml.attribute("name"))));
            sheets.add(book.getRelatedPart(relation));
          }
        } else if (name.equals("definedName") && WRITTEN.equals(xml.attribute("name"))) {
          Matcher range =
              Pattern.compile("'?(.*?)'?!(\\$A\\$1(:\\$[A-Z]{1,3}\\$\\d{1,7})?)")
                  .matcher(xml.text());
          if (range.matches()) {
            written.put(range.group(1), CellRangeAddress.valueOf(range.group(2)));
          }
        }
        if (Math.max(names.size(), written.size()) > MOST_SHEETS) {
          throw new IOException("it has over " + MOST_SHEETS + " sheets");
        }
      }
    }
  }

  private void readStyles(PackagePart part) throws IOException {
    Map<Integer, NumberStyle> formats = new HashMap<>();
    boolean inCellStyles = false;
    try (Xml xml = new Xml(part)) {
      for (String name = xml.next();
          !name.isEmpty() && !name.equals("/cellXfs");
          name = xml.next()) {
        inCellStyles |= name.equals("cellXfs");
        if (name.equals("numFmt") || (name.equals("xf") && inCellStyles)) {
          int id = Integer.parseInt(requireNonNullElse(xml.attribute("numFmtId"), "0"));
          String code = xml.attribute("formatCode");
          NumberStyle style = formats.computeIfAbsent(id, absent -> NumberStyle.of(id, code));
          if (inCellStyles) {
            styles.add(style);
          }
        }
        if (Math.max(formats.size(), styles.size()) > MOST_STYLES) {
          throw new IOException("it has over " + MOST_STYLES + " styles. Clear its formats");
        }
      }
    }
  }

  private static IOException other() {
    return new IOException("it is an archive, but no xlsx workbook. Save it as one");
  }
}
