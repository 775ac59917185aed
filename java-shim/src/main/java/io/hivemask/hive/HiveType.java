package io.hivemask.hive;

import io.hivemask.bridge.Numbers;
import io.hivemask.hadoop.SparkSettings;
import io.hivemask.hadoop.WallClock;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** How one of Hive's primitive types crosses: as bytes, or as the words of src/engine/scalar.rs. */
final class HiveType {
  final PrimitiveTypeInfo info;

  /** How many words a value has. With none it crosses as bytes. */
  final int words;

  private final PrimitiveCategory category;
  private final ZoneId zone;

  HiveType(TypeInfo type) {
    this(type, null);
  }

  /** With the zone that {@link WallClock} takes. */
  HiveType(TypeInfo type, ZoneId zone) {
    this.zone = zone;
    info = (PrimitiveTypeInfo) type;
    category = info.getPrimitiveCategory();
    words = words(category);
  }

  /** The library's name for any type. One that it has no use for, such as an interval, is text. */
  static String name(TypeInfo type) {
    if (!(type instanceof PrimitiveTypeInfo)) {
      return type.getCategory().name().replace("LIST", "ARRAY");
    }
    // Before 4.2, Spark gives every DECIMAL this type, whatever its own.
    if (type.equals(TypeInfoFactory.decimalTypeInfo) && SparkSettings.isSpark()) {
      return "DECIMAL";
    }
    String name = type.getTypeName().toUpperCase(Locale.ROOT);
    return new HiveType(type).words > 0 || name.matches("BINARY|FLOAT") ? name : "TEXT";
  }

  /** The type of a result that the library names so, and whose first input has this type. */
  HiveType orNamed(String name) {
    return name.equals(name(info))
        ? this
        : new HiveType(TypeInfoFactory.getPrimitiveTypeInfo(name.toLowerCase(Locale.ROOT)));
  }

  /** Adds the words of a value that is in Hive's Java form. */
  void add(Object value, Numbers to) {
    switch (category) {
      case BOOLEAN:
        to.add((Boolean) value ? 1 : 0);
        break;
      case DOUBLE:
        to.add(Double.doubleToRawLongBits((Double) value));
        break;
      case DECIMAL:
        BigDecimal number = ((HiveDecimal) value).bigDecimalValue();
        to.addDigits(number.setScale(scale(), RoundingMode.HALF_UP).unscaledValue());
        break;
      case DATE:
        to.add(WallClock.days(value));
        break;
      case TIMESTAMP:
        to.add(WallClock.seconds(value, zone));
        to.add(WallClock.nanoseconds(value));
        break;
      default:
        to.add(((Number) value).longValue());
    }
  }

  /** Hive's Java form of a value, from its first and its last word. */
  Object value(long first, long last) {
    switch (category) {
      case BYTE:
        return (byte) first;
      case SHORT:
        return (short) first;
      case INT:
        return (int) first;
      case DOUBLE:
        return Double.longBitsToDouble(first);
      case DECIMAL:
        return decimal(first, last, scale());
      case DATE:
        return WallClock.date(info.getPrimitiveJavaClass(), first);
      case TIMESTAMP:
        return WallClock.timestamp(info.getPrimitiveJavaClass(), first, (int) last, zone);
      default:
        return first;
    }
  }

  void addFromVector(ColumnVector vector, int row, Numbers to) {
    if (vector instanceof LongColumnVector) {
      long number = ((LongColumnVector) vector).vector[row];
      // Hive keeps a short DECIMAL as its digits.
      if (words == 2) {
        to.addDigits(number);
      } else {
        to.add(number);
      }
    } else if (vector instanceof DoubleColumnVector) {
      to.add(Double.doubleToRawLongBits(((DoubleColumnVector) vector).vector[row]));
    } else if (vector instanceof TimestampColumnVector) {
      TimestampColumnVector moments = (TimestampColumnVector) vector;
      to.add(Math.floorDiv(moments.time[row], 1000L));
      to.add(moments.nanos[row]);
    } else {
      HiveDecimalWritable number = ((DecimalColumnVector) vector).vector[row];
      if (number.precision() - number.scale() + scale() <= Numbers.SHORT_DECIMAL
          && number.scale() <= scale()) {
        to.addDigits(number.serialize64(scale()));
      } else {
        add(number.getHiveDecimal(), to);
      }
    }
  }

  static void setInVector(ColumnVector vector, int row, long first, long last) {
    if (vector instanceof LongColumnVector) {
      ((LongColumnVector) vector).vector[row] = first;
    } else if (vector instanceof DoubleColumnVector) {
      ((DoubleColumnVector) vector).vector[row] = Double.longBitsToDouble(first);
    } else if (vector instanceof TimestampColumnVector) {
      TimestampColumnVector moments = (TimestampColumnVector) vector;
      moments.time[row] = first * 1000 + last / 1_000_000;
      moments.nanos[row] = (int) last;
    } else {
      DecimalColumnVector numbers = (DecimalColumnVector) vector;
      if (Numbers.isShort(first, last) && numbers.scale <= Numbers.SHORT_DECIMAL) {
        numbers.vector[row].deserialize64(first, numbers.scale);
      } else {
        numbers.vector[row].set(decimal(first, last, numbers.scale));
      }
    }
  }

  private static HiveDecimal decimal(long low, long high, int scale) {
    return HiveDecimal.create(new BigDecimal(Numbers.digits(low, high), scale));
  }

  private int scale() {
    return ((DecimalTypeInfo) info).scale();
  }

  private static int words(PrimitiveCategory category) {
    switch (category) {
      case BOOLEAN:
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
      case DOUBLE:
      case DATE:
        return 1;
      case DECIMAL:
      case TIMESTAMP:
        return 2;
      default:
        return 0;
    }
  }
}
