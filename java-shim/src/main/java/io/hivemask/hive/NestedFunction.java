package io.hivemask.hive;

import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Applies rules inside structs, arrays and maps. Takes the rules, then names and columns in turn.
 */
public abstract class NestedFunction extends PlannedFunction {
  private transient Walker walker;

  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    ObjectInspector[] columns = new ObjectInspector[inspectors.length / 2];
    List<String> row = new ArrayList<>();
    Collections.addAll(row, "struct", String.valueOf(columns.length));
    for (int i = 0; 2 * i + 2 < inspectors.length; i++) {
      columns[i] = inspectors[2 * i + 2];
      row.add(Arguments.constantOrNull(inspectors[2 * i + 1]));
      describe(columns[i], row);
    }
    String rules = inspectors.length == 0 ? null : Arguments.constantOrNull(inspectors[0]);
    try {
      walker = new Walker(new Walk(rules, row), columns, plans());
    } catch (HivemaskException e) {
      throw new UDFArgumentException(e.getMessage());
    }
    keep(walker.plans);
    return walker.result.inspector;
  }

  private static void describe(ObjectInspector type, List<String> words) {
    if (type instanceof StructObjectInspector) {
      List<? extends StructField> fields = ((StructObjectInspector) type).getAllStructFieldRefs();
      Collections.addAll(words, "struct", String.valueOf(fields.size()));
      for (StructField field : fields) {
        words.add(field.getFieldName());
        describe(field.getFieldObjectInspector(), words);
      }
    } else if (type instanceof ListObjectInspector) {
      words.add("array");
      describe(((ListObjectInspector) type).getListElementObjectInspector(), words);
    } else if (type instanceof MapObjectInspector) {
      words.add("map");
      describe(((MapObjectInspector) type).getMapKeyObjectInspector(), words);
      describe(((MapObjectInspector) type).getMapValueObjectInspector(), words);
    } else {
      words.add(HiveType.name(TypeInfoUtils.getTypeInfoFromObjectInspector(type)));
    }
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    for (int i = 0; i < walker.row.length; i++) {
      walker.row[i] = arguments[2 * i + 2].get();
    }
    return walker.result.value.get();
  }
}
