import io.hivemask.bridge.Call;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Host;
import java.nio.charset.StandardCharsets;

/** Prints one masked value, or why the native library would not load. */
public final class Load {
  private Load() {}

  public static void main(String[] arguments) {
    byte[] phone = "13428282152".getBytes(StandardCharsets.UTF_8);
    try (Call call = Call.function("replace_sensitive", new String[0], "", new Host())) {
      int length = call.evaluate(phone, 0, phone.length);
      byte[] masked = new byte[length];
      call.copyRow(masked, length);
      System.out.println(new String(masked, StandardCharsets.UTF_8));
    } catch (HivemaskException refusal) {
      System.out.println(refusal.getMessage());
    }
  }
}
