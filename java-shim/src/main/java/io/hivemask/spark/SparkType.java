package io.hivemask.spark;

import io.hivemask.bridge.Input;
import io.hivemask.bridge.Numbers;
import io.hivemask.bridge.Result;
import io.hivemask.bridge.Texts;
import io.hivemask.hadoop.WallClock;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * How one of Spark's types crosses: as bytes, or as the words of src/engine/scalar.rs. Each gives
 * the library what it gets when Spark calls a Hive function, so that stored tokens stay valid.
 */
final class SparkType implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final DecimalType LOOSE_DECIMAL = new DecimalType(38, 18);
  private static final long MICROSECONDS = 1_000_000;

  /** From here on, java.sql's calendar is Spark's. */
  private static final long GREGORIAN = LocalDate.of(1583, 1, 1).toEpochDay();

  /** By Spark's names. */
  enum Kind {
    STRING("TEXT", 0),
    BINARY("BINARY", 0),
    BOOLEAN("BOOLEAN", 1),
    BYTE("TINYINT", 1),
    SHORT("SMALLINT", 1),
    INTEGER("INT", 1),
    LONG("BIGINT", 1),
    DOUBLE("DOUBLE", 1),
    DECIMAL("DECIMAL", 2),
    DATE("DATE", 1),
    /** As a wall-clock time. */
    TIMESTAMP("TIMESTAMP", 2),
    TIMESTAMP_NTZ("TIMESTAMP", 2);

    private final String inLibrary;
    private final int words;

    Kind(String inLibrary, int words) {
      this.inLibrary = inLibrary;
      this.words = words;
    }
  }

  final Kind kind;

  /** The library's name for it. */
  final String name;

  /** How many words a value has. With none it crosses as bytes. */
  final int words;

  private final DecimalType decimal;
  private final ZoneId zone;

  private SparkType(Kind kind, DecimalType decimal, ZoneId zone) {
    this.zone = zone;
    this.kind = kind;
    this.decimal = decimal;
    words = kind.words;
    name = decimal.equals(LOOSE_DECIMAL) ? kind.inLibrary : decimal.sql();
  }

  /** Null for a type that no function takes. With {@code hidesScale}, a DECIMAL is a loose one. */
  static SparkType of(DataType type, boolean hidesScale) {
    if (type instanceof DecimalType) {
      return new SparkType(Kind.DECIMAL, hidesScale ? LOOSE_DECIMAL : (DecimalType) type, null);
    }
    String name =
        type instanceof StringType || type instanceof NullType ? "string" : type.typeName();
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(name))
        .map(kind -> new SparkType(kind, LOOSE_DECIMAL, null))
        .findAny()
        .orElse(null);
  }

  /** With the zone that {@link WallClock} takes. */
  SparkType in(ZoneId other) {
    return new SparkType(kind, decimal, other);
  }

  /** The library's name for any type. */
  static String name(DataType type, boolean hidesScale) {
    SparkType known = of(type, hidesScale);
    return known != null ? known.name : type.typeName().toUpperCase(Locale.ROOT);
  }

  /** The type of a single result that the library names so. */
  static DataType named(String name, DataType[] inputs) {
    switch (name) {
      case "TEXT":
        return DataTypes.StringType;
      case "DECIMAL":
        return LOOSE_DECIMAL;
      case "TIMESTAMP":
        // With or without a zone.
        return inputs[0];
      default:
        return DataType.fromDDL(name);
    }
  }

  /** A value that is not NULL, in the form that expressions have it. */
  Object read(ColumnVector vector, int row) {
    switch (kind) {
      case STRING:
        return vector.getUTF8String(row);
      case BINARY:
        return vector.getBinary(row);
      case BOOLEAN:
        return vector.getBoolean(row);
      case BYTE:
        return vector.getByte(row);
      case SHORT:
        return vector.getShort(row);
      case INTEGER:
      case DATE:
        return vector.getInt(row);
      case DOUBLE:
        return vector.getDouble(row);
      case DECIMAL:
        DecimalType type = (DecimalType) vector.dataType();
        return vector.getDecimal(row, type.precision(), type.scale());
      default:
        return vector.getLong(row);
    }
  }

  /** Adds a value to a column from {@link #newColumn}. False if it counts as NULL. */
  boolean add(Object value, Input column) {
    if (words == 0) {
      byte[] bytes = kind == Kind.STRING ? ((UTF8String) value).getBytes() : (byte[]) value;
      ((Texts) column).add(bytes, 0, bytes.length);
      return true;
    }
    Numbers to = (Numbers) column;
    switch (kind) {
      case DECIMAL:
        if (decimal.precision() <= Numbers.SHORT_DECIMAL
            && ((Decimal) value).scale() == decimal.scale()) {
          to.addDigits(((Decimal) value).toUnscaledLong());
          return true;
        }
        BigDecimal number =
            ((Decimal) value).toJavaBigDecimal().setScale(decimal.scale(), RoundingMode.HALF_UP);
        to.addDigits(number.unscaledValue());
        return number.precision() <= decimal.precision();
      case TIMESTAMP:
        Timestamp moment = DateTimeUtils.toJavaTimestamp((Long) value);
        to.add(WallClock.seconds(moment, zone));
        to.add(WallClock.nanoseconds(moment));
        return true;
      case TIMESTAMP_NTZ:
        to.add(Math.floorDiv((Long) value, MICROSECONDS));
        to.add(Math.floorMod((Long) value, MICROSECONDS) * 1000);
        return true;
      default:
        to.add(word(value));
        return true;
    }
  }

  Input newColumn() {
    return words == 0 ? new Texts() : new Numbers(words);
  }

  /** For a type of one word. */
  long word(Object value) {
    switch (kind) {
      case BOOLEAN:
        return (Boolean) value ? 1 : 0;
      case DOUBLE:
        return Double.doubleToRawLongBits((Double) value);
      case DATE:
        int days = (Integer) value;
        return days >= GREGORIAN ? days : WallClock.days(DateTimeUtils.toJavaDate(days));
      default:
        return ((Number) value).longValue();
    }
  }

  /** A result that is no text, from where it starts in a batch. */
  Object value(Result batch, int start) {
    return kind == Kind.BOOLEAN
        ? batch.bytes()[start] != 0
        : value(batch.longAt(start), batch.longAt(start + Long.BYTES * (words - 1)));
  }

  /** A result that is a number or a time, from its first and its last word. */
  Object value(long first, long last) {
    switch (kind) {
      case BYTE:
        return (byte) first;
      case SHORT:
        return (short) first;
      case INTEGER:
        return (int) first;
      case DOUBLE:
        return Double.longBitsToDouble(first);
      case DECIMAL:
        return decimal.precision() <= Numbers.SHORT_DECIMAL
            ? Decimal.createUnsafe(first, decimal.precision(), decimal.scale())
            : Decimal.apply(
                new BigDecimal(Numbers.digits(first, last), decimal.scale()),
                decimal.precision(),
                decimal.scale());
      case LONG:
        return first;
      case DATE:
        return first >= GREGORIAN
            ? (int) first
            : DateTimeUtils.fromJavaDate((Date) WallClock.date(Date.class, first));
      case TIMESTAMP:
        Object moment = WallClock.timestamp(Timestamp.class, first, (int) last, zone);
        return DateTimeUtils.fromJavaTimestamp((Timestamp) moment);
      case TIMESTAMP_NTZ:
        return first * MICROSECONDS + last / 1000;
      default:
        throw new IllegalStateException("no function gives a " + name);
    }
  }
}
