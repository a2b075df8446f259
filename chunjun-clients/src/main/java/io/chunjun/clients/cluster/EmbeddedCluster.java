package io.chunjun.clients.cluster;

import io.chunjun.core.flink.Count;
import io.chunjun.core.flink.TableCounters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetupBuilder;
import org.apache.flink.runtime.metrics.filter.DefaultReporterFilters;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;
import org.apache.flink.util.Reference;

/**
 * Flink's mini-cluster, with two changes. Its REST port serves nothing, as it would otherwise run
 * the code of any local user with this one's rights. And the table counters are read in-process.
 */
final class EmbeddedCluster extends MiniCluster {
  private static final String TABLE_VARIABLE = "<" + Count.TABLE_GROUP + ">";

  /** By job id. */
  private final Map<String, Tally> tallies;

  EmbeddedCluster(MiniClusterConfiguration configuration, Map<String, Tally> tallies) {
    super(
        configuration,
        () -> Reference.owned(new SharedRpc(rpcSystem(configuration.getConfiguration()))));
    this.tallies = tallies;
  }

  @Override
  protected MetricRegistryImpl createMetricRegistry(Configuration configuration, long mostBytes) {
    return new MetricRegistryImpl(
        MetricRegistryConfiguration.fromConfiguration(configuration, mostBytes),
        ReporterSetupBuilder.METRIC_SETUP_BUILDER.fromConfiguration(
            configuration, DefaultReporterFilters::metricsFromConfiguration, null)) {
      @Override
      public void register(Metric metric, String name, AbstractMetricGroup<?> group) {
        super.register(metric, name, group);
        if (name.equals("endLocation") && metric instanceof Gauge<?> gauge) {
          Optional.ofNullable(tallies.get(group.getAllVariables().get("<job_id>")))
              .ifPresent(tally -> tally.watchPosition(() -> String.valueOf(gauge.getValue())));
        } else if (name.equals(TableCounters.WARNINGS) && metric instanceof Gauge<?> gauge) {
          Optional.ofNullable(tallies.get(group.getAllVariables().get("<job_id>")))
              .ifPresent(tally -> tally.watchWarnings(() -> String.valueOf(gauge.getValue())));
        }
        for (Count count : Count.values()) {
          String table =
              count.metric().equals(name) ? group.getAllVariables().get(TABLE_VARIABLE) : null;
          Tally tally = table == null ? null : tallies.get(group.getAllVariables().get("<job_id>"));
          if (table != null && tally != null && metric instanceof Counter counter) {
            tally.watch(Integer.parseInt(table), count, counter::getCount);
          }
        }
      }
    };
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    RestEndpointFactory<DispatcherGateway> withoutHandlers =
        (configuration,
            dispatcher,
            resourceManager,
            blobs,
            executor,
            metrics,
            election,
            errors) -> {
          RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(configuration);
          return new WebMonitorEndpoint<>(
              dispatcher,
              configuration,
              rest,
              resourceManager,
              blobs,
              executor,
              metrics,
              election,
              RestEndpointFactory.createExecutionGraphCache(rest),
              errors) {
            @Override
            protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>>
                initializeHandlers(CompletableFuture<String> address) {
              return new ArrayList<>();
            }
          };
        };
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        withoutHandlers);
  }

  /** The launcher has the RPC system on its class path, which saves unpacking it at each start. */
  private static RpcSystem rpcSystem(Configuration configuration) {
    return ServiceLoader.load(RpcSystem.class)
        .findFirst()
        .orElseGet(() -> RpcSystem.load(configuration));
  }
}
