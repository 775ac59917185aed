package peers;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.Text;

/** json_explode for an object of objects. Rows wait for the document's end, as hivemask's do. */
abstract class Explode extends GenericUDTF {
  private transient StringObjectInspector input;
  private transient List<String> names;
  private transient Text[] texts;
  private transient Object[] row;
  private transient List<String[]> rows;

  /** Streams through the document, calling {@link #addRow} for each member. */
  abstract void parse(byte[] json, int length) throws IOException;

  final String[] addRow(String key) {
    String[] cells = new String[row.length];
    cells[0] = key;
    rows.add(cells);
    return cells;
  }

  /** The column of a member with this name, or 0 if it has none. */
  final int column(String name) {
    return Math.max(0, names.lastIndexOf(name));
  }

  @Override
  @SuppressWarnings("deprecation")
  public StructObjectInspector initialize(ObjectInspector[] arguments) {
    input = (StringObjectInspector) arguments[0];
    names = new ArrayList<>(Arrays.asList(Options.of(arguments)));
    names.add(0, "key");
    texts = names.stream().map(name -> new Text()).toArray(Text[]::new);
    row = new Object[texts.length];
    rows = new ArrayList<>();
    ObjectInspector string = PrimitiveObjectInspectorFactory.writableStringObjectInspector;
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        names, Collections.nCopies(row.length, string));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    Text json = input.getPrimitiveWritableObject(arguments[0]);
    rows.clear();
    try {
      parse(json.getBytes(), json.getLength());
    } catch (IOException e) {
      throw new HiveException(e);
    }
    for (String[] cells : rows) {
      for (int i = 0; i < cells.length; i++) {
        row[i] = cells[i] == null ? null : texts[i];
        if (cells[i] != null) {
          texts[i].set(cells[i].getBytes(StandardCharsets.UTF_8));
        }
      }
      forward(row);
    }
  }

  @Override
  public void close() {}
}
