// Sends a log record and two spans through OpenTelemetry's own SDK and exporters.
// Usage: node export.js grpc|http|proto SERVICE, with the usual OTEL_EXPORTER_OTLP_* variables.
import process from "node:process";

import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";

const [transport, service] = process.argv.slice(2);
const { OTLPLogExporter } = await import(`@opentelemetry/exporter-logs-otlp-${transport}`);
const { OTLPTraceExporter } = await import(`@opentelemetry/exporter-trace-otlp-${transport}`);

const resource = resourceFromAttributes({ "service.name": service, "host.name": "web-1" });
const loggers = new LoggerProvider({
  resource,
  processors: [new BatchLogRecordProcessor({ exporter: new OTLPLogExporter() })],
});
const tracers = new TracerProvider({
  resource,
  spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter() })],
});

const start = 1767225600;
const tracer = tracers.getTracer("shop", "1.2.3");
const parent = tracer.startSpan("checkout", { kind: SpanKind.SERVER, startTime: [start, 0] });
const context = trace.setSpan(ROOT_CONTEXT, parent);

const links = [{ context: parent.spanContext(), attributes: { why: "retry" } }];
const child = tracer.startSpan("charge", { startTime: [start, 1e6], links }, context);
child.addEvent("declined", { attempt: 2 }, [start, 2e6]);
child.setStatus({ code: SpanStatusCode.ERROR, message: "card declined" });
child.end([start, 13.5e6]);
parent.end([start + 1, 0]);

loggers.getLogger("shop", "1.2.3").emit({
  context,
  timestamp: [start, 250e6],
  severityNumber: 13,
  body: "né: payment failed",
  attributes: { count: 3, ratio: 0.25, paid: false, tags: ["a", "b"], cart: { sku: 7 } },
});

await Promise.all([loggers.forceFlush(), tracers.forceFlush()]);
await Promise.all([loggers.shutdown(), tracers.shutdown()]);
