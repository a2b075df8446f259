package io.chunjun.clients.cluster;

import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.jspecify.annotations.Nullable;

/**
 * Gives all parts of a mini-cluster one local RPC service. Flink would start a second for its
 * metrics, which takes a tenth of a second to start and stop.
 */
final class SharedRpc implements RpcSystem {
  private final RpcSystem system;
  private @Nullable RpcService started;

  SharedRpc(RpcSystem system) {
    this.system = system;
  }

  @Override
  public RpcServiceBuilder localServiceBuilder(Configuration configuration) {
    RpcServiceBuilder builder = system.localServiceBuilder(configuration);
    return new RpcServiceBuilder() {
      @Override
      public RpcServiceBuilder withComponentName(String name) {
        builder.withComponentName(name);
        return this;
      }

      @Override
      public RpcServiceBuilder withBindAddress(String address) {
        builder.withBindAddress(address);
        return this;
      }

      @Override
      public RpcServiceBuilder withBindPort(int port) {
        builder.withBindPort(port);
        return this;
      }

      @Override
      public RpcServiceBuilder withExecutorConfiguration(
          FixedThreadPoolExecutorConfiguration threads) {
        builder.withExecutorConfiguration(threads);
        return this;
      }

      @Override
      public RpcServiceBuilder withExecutorConfiguration(ForkJoinExecutorConfiguration threads) {
        builder.withExecutorConfiguration(threads);
        return this;
      }

      @Override
      public RpcService createAndStart() throws Exception {
        if (started == null) {
          started = builder.createAndStart();
        }
        return started;
      }
    };
  }

  @Override
  public RpcServiceBuilder remoteServiceBuilder(
      Configuration configuration, @Nullable String address, String ports) {
    return system.remoteServiceBuilder(configuration, address, ports);
  }

  @Override
  public String getRpcUrl(
      String host,
      int port,
      String endpoint,
      AddressResolution resolution,
      Configuration configuration)
      throws UnknownHostException {
    return system.getRpcUrl(host, port, endpoint, resolution, configuration);
  }

  @Override
  public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) throws Exception {
    return system.getInetSocketAddressFromRpcUrl(url);
  }

  @Override
  public long getMaximumMessageSizeInBytes(Configuration configuration) {
    return system.getMaximumMessageSizeInBytes(configuration);
  }

  @Override
  public void close() {
    system.close();
  }
}
