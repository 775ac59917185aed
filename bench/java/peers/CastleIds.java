package peers;

import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.LongWritable;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.util.encoders.Hex;

/** FF1 on a BIGINT of the band from 2^31 to 10^15. The option is the subkey. */
public final class CastleIds extends GenericUDF {
  private static final long LEAST = 1L << 31;
  private static final long END = 1_000_000_000_000_000L;

  private transient LongObjectInspector input;
  private transient FPEFF1Engine ff1;
  private transient LongWritable result;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    input = (LongObjectInspector) arguments[0];
    Object key = ((ConstantObjectInspector) arguments[1]).getWritableConstantValue();
    ff1 = new FPEFF1Engine();
    ff1.init(
        true,
        new FPEParameters(new KeyParameter(Hex.decode(key.toString())), 10, new byte[] {'+'}));
    result = new LongWritable();
    return PrimitiveObjectInspectorFactory.writableLongObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    long place = input.get(arguments[0].get()) - LEAST;
    byte[] digits = new byte[15];
    for (int i = digits.length - 1; i >= 0; i--, place /= 10) {
      digits[i] = (byte) (place % 10);
    }
    do {
      ff1.processBlock(digits, 0, digits.length, digits, 0);
      place = 0;
      for (byte digit : digits) {
        place = place * 10 + digit;
      }
    } while (LEAST + place >= END);
    result.set(LEAST + place);
    return result;
  }

  @Override
  public String getDisplayString(String[] children) {
    return "castle_ids(" + children[0] + ")";
  }
}
