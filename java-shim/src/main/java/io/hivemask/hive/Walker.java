package io.hivemask.hive;

import static org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE;

import io.hivemask.bridge.Entry;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Plan;
import io.hivemask.bridge.Walk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.Text;

/** Follows a {@link Walk} over Hive's objects. Each method reads one kind of node. */
final class Walker {
  interface Value {
    Object get() throws HiveException;
  }

  static final class Node {
    final ObjectInspector inspector;
    final Value value;

    Node(ObjectInspector inspector, Value value) {
      this.inspector = inspector;
      this.value = value;
    }
  }

  /** The columns' values, which the caller sets. */
  final Object[] row;

  final ArrayList<Plan> plans = new ArrayList<>();
  final Node result;

  private final Walk walk;
  private final ObjectInspector[] columns;
  private final List<Plan> earlier;
  private final Map<String, Node> entries = new HashMap<>();

  /** In a task, the earlier plans are those that the server made. */
  Walker(Walk walk, ObjectInspector[] columns, List<Plan> earlier) throws UDFArgumentException {
    this.walk = walk;
    this.columns = columns;
    this.earlier = earlier;
    row = new Object[columns.length];
    result = node();
  }

  private Node node() throws UDFArgumentException {
    String kind = walk.word();
    switch (kind) {
      case "column":
        int index = walk.number();
        return new Node(columns[index], () -> row[index]);
      case "field":
        return field();
      case "call":
        return call();
      case "copy":
        return copy();
      case "struct":
        return struct();
      case "array":
        return array();
      case "map":
        return map();
      default:
        return entries.get(kind + walk.word());
    }
  }

  private Node field() throws UDFArgumentException {
    int index = walk.number();
    Node of = node();
    StructObjectInspector struct = (StructObjectInspector) of.inspector;
    StructField field = struct.getAllStructFieldRefs().get(index);
    return unlessNull(
        of, field.getFieldObjectInspector(), whole -> struct.getStructFieldData(whole, field));
  }

  private Node call() throws UDFArgumentException {
    Entry entry = new Entry(walk.word(), walk.number(), "", Boolean.parseBoolean(walk.word()));
    ObjectInspector[] inspectors = new ObjectInspector[entry.inputs + walk.number()];
    Node[] inputs = new Node[entry.inputs];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = node();
      inspectors[i] = inputs[i].inspector;
    }
    for (int i = inputs.length; i < inspectors.length; i++) {
      inspectors[i] =
          PrimitiveObjectInspectorFactory.getPrimitiveWritableConstantObjectInspector(
              TypeInfoFactory.stringTypeInfo, new Text(walk.word()));
    }
    Plan known = plans.size() < earlier.size() ? earlier.get(plans.size()) : null;
    Arguments arguments = new Arguments(entry, inspectors, known);
    plans.add(arguments.plan);
    RowCall call = new RowCall(arguments);
    if (inputs.length == 1) {
      return new Node(call.inspector, () -> call.evaluate(inputs[0].value.get()));
    }
    return new Node(call.inspector, () -> call.evaluateAll(values(inputs)));
  }

  /** Both Hive's readers and a call use their objects again for the next value. */
  private Node copy() throws UDFArgumentException {
    Node of = node();
    return unlessNull(
        of,
        ObjectInspectorUtils.getStandardObjectInspector(of.inspector, WRITABLE),
        value -> ObjectInspectorUtils.copyToStandardObject(value, of.inspector, WRITABLE));
  }

  private Node struct() throws UDFArgumentException {
    Node of = node();
    Node[] fields = new Node[walk.number()];
    List<String> names = new ArrayList<>();
    List<ObjectInspector> inspectors = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      names.add(walk.word());
      fields[i] = node();
      inspectors.add(fields[i].inspector);
    }
    return unlessNull(
        of,
        ObjectInspectorFactory.getStandardStructObjectInspector(names, inspectors),
        whole -> Arrays.asList(values(fields)));
  }

  private Node array() throws UDFArgumentException {
    String depth = walk.word();
    Node of = node();
    ListObjectInspector list = (ListObjectInspector) of.inspector;
    Object[] each = entry("each" + depth, list.getListElementObjectInspector());
    Node element = node();
    return unlessNull(
        of,
        ObjectInspectorFactory.getStandardListObjectInspector(element.inspector),
        whole -> {
          List<?> elements = list.getList(whole);
          if (elements == null) {
            return null;
          }
          List<Object> made = new ArrayList<>(elements.size());
          for (Object value : elements) {
            each[0] = value;
            made.add(element.value.get());
          }
          return made;
        });
  }

  private Node map() throws UDFArgumentException {
    String depth = walk.word();
    String failure = walk.word();
    Node of = node();
    MapObjectInspector map = (MapObjectInspector) of.inspector;
    Object[] sourceKey = entry("key" + depth, map.getMapKeyObjectInspector());
    Object[] each = entry("each" + depth, map.getMapValueObjectInspector());
    Node key = node();
    Node value = node();
    return unlessNull(
        of,
        ObjectInspectorFactory.getStandardMapObjectInspector(key.inspector, value.inspector),
        whole -> {
          Map<?, ?> pairs = map.getMap(whole);
          if (pairs == null) {
            return null;
          }
          Map<Object, Object> made = new LinkedHashMap<>();
          for (Map.Entry<?, ?> pair : pairs.entrySet()) {
            sourceKey[0] = pair.getKey();
            each[0] = pair.getValue();
            Object madeKey = key.value.get();
            if ((madeKey == null && pair.getKey() != null) || made.containsKey(madeKey)) {
              throw Failures.forHive(new HivemaskException(failure));
            }
            made.put(madeKey, value.value.get());
          }
          return made;
        });
  }

  /** Names a collection's current key or value, and gives the cell that holds it. */
  private Object[] entry(String name, ObjectInspector inspector) {
    Object[] cell = new Object[1];
    entries.put(name, new Node(inspector, () -> cell[0]));
    return cell;
  }

  private interface Step {
    Object from(Object value) throws HiveException;
  }

  private static Node unlessNull(Node of, ObjectInspector result, Step step) {
    return new Node(
        result,
        () -> {
          Object value = of.value.get();
          return value == null ? null : step.from(value);
        });
  }

  private static Object[] values(Node[] nodes) throws HiveException {
    Object[] values = new Object[nodes.length];
    for (int i = 0; i < nodes.length; i++) {
      values[i] = nodes[i].value.get();
    }
    return values;
  }
}
