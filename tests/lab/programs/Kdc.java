import java.io.File;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;

/** Runs a KDC in the working folder. Arguments: a ticket's life in seconds, then principals. */
public final class Kdc {
  private Kdc() {}

  public static void main(String[] arguments) throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
    settings.setProperty(MiniKdc.MAX_TICKET_LIFETIME, arguments[0]);
    MiniKdc kdc = new MiniKdc(settings, new File("").getAbsoluteFile());
    kdc.start();
    for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      kdc.createPrincipal(new File(name.replace('/', '-') + ".keytab").getAbsoluteFile(), name);
    }
    // Last, because the lab takes this file to mean that all is ready.
    Files.createLink(Paths.get("krb5.conf"), kdc.getKrb5conf().toPath());
    Thread.currentThread().join();
  }
}
