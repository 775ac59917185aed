package io.hivemask.hive;

import static org.junit.Assert.assertEquals;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Host;
import io.hivemask.bridge.Input;
import io.hivemask.bridge.Numbers;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.junit.Test;

/** A result's words become the value that they stand for, by row and by batch, in every type. */
public final class HiveTypeTest {
  @Test
  public void wordsAndValuesAgree() throws Exception {
    check("tinyint", -7, -7, "-7");
    check("smallint", -300, -300, "-300");
    check("int", 19830715, 19830715, "19830715");
    check("bigint", Long.MIN_VALUE, Long.MIN_VALUE, "-9223372036854775808");
    check("double", Double.doubleToLongBits(-0.1), Double.doubleToLongBits(-0.1), "-0.1");
    check("decimal(38,2)", -1, 0, "184467440737095516.15");
    check("decimal(38,2)", -1, -1, "-0.01");
    check("decimal(38,2)", Long.MIN_VALUE, -1, "-92233720368547758.08");
    check("decimal(38,20)", 1_234_567_890_123_456_789L, 0, "0.01234567890123456789");
    check("date", -1, -1, "1969-12-31");
    check("timestamp", -1, 123_456_789, "1969-12-31 23:59:59.123456789");
  }

  private static void check(String name, long first, long last, String text) throws Exception {
    HiveType type = new HiveType(TypeInfoFactory.getPrimitiveTypeInfo(name));
    Object value = type.value(first, last);
    assertEquals(text, value.toString());

    VectorizedRowBatch batch = new VectorizedRowBatch(1);
    batch.cols[0] = RandomVectors.create(type.info);
    HiveType.setInVector(batch.cols[0], 0, first, last);
    assertEquals(Arrays.asList(value), RandomVectors.read(batch, 0, type.info, new int[] {0}));

    Numbers words = new Numbers(type.words);
    type.add(value, words);
    String[] style = {"padded"};
    try (Call call =
        Call.function("decimal_text", style, "", new Host(), HiveType.name(type.info))) {
      byte[] spelt = new byte[call.evaluateRow(new Input[] {words})];
      call.copyRow(spelt, spelt.length);
      assertEquals(text, new String(spelt, StandardCharsets.US_ASCII));
    }
  }
}
