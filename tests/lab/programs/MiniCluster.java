import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** Runs HDFS, and YARN if asked, as core-site.xml says. Arguments: RPC port, HTTP port, yarn. */
public final class MiniCluster {
  private MiniCluster() {}

  public static void main(String[] arguments) throws Exception {
    Configuration configuration = new HdfsConfiguration();
    new MiniDFSCluster.Builder(configuration)
        .nameNodePort(Integer.parseInt(arguments[0]))
        .nameNodeHttpPort(Integer.parseInt(arguments[1]))
        .build()
        .waitActive();
    if (Boolean.parseBoolean(arguments[2])) {
      MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
      yarn.init(new YarnConfiguration(configuration));
      yarn.start();
      yarn.waitForNodeManagersToConnect(60_000);
    }
    Files.createFile(Paths.get("ready"));
    Thread.currentThread().join();
  }
}
