import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;

/** ZooKeeper, a master and a region server, as hbase-site.xml says. Touches `ready` when up. */
public final class HBase {
  private HBase() {}

  public static void main(String[] arguments) throws Exception {
    Configuration configuration = HBaseConfiguration.create();
    MiniZooKeeperCluster zooKeeper = new MiniZooKeeperCluster(configuration);
    zooKeeper.addClientPort(configuration.getInt("hbase.zookeeper.property.clientPort", 0));
    zooKeeper.startup(new File("zookeeper").getAbsoluteFile());
    LocalHBaseCluster cluster = new LocalHBaseCluster(configuration, 1);
    cluster.startup();
    while (!cluster.getMaster(0).isInitialized()) {
      Thread.sleep(100);
    }
    new File("ready").createNewFile();
    cluster.join();
  }
}
