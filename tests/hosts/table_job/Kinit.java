import java.io.File;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/** Fills a ticket cache, where there is no kinit. Takes krb5.conf, principal, keytab and cache. */
public final class Kinit {
  private Kinit() {}

  public static void main(String[] arguments) throws Exception {
    KrbClient client = new KrbClient(new File(arguments[0]).getParentFile());
    client.setAllowUdp(false);
    client.init();
    client.storeTicket(
        client.requestTgt(arguments[1], new File(arguments[2])), new File(arguments[3]));
  }
}
