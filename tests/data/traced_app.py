"""An application with its own loop, traced by the real instrumentation: `traced_app.py URL`.

It writes NAME.console.json for each way of tracing. Its spans and log records go through the SDK's
console exporters.
"""

import json
import os
import sys

import openai
from openinference.instrumentation import TraceConfig
from openinference.instrumentation.openai import OpenAIInstrumentor as OpenInference
from opentelemetry.instrumentation._semconv import _OpenTelemetrySemanticConventionStability
from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor as OpenTelemetry
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import ConsoleLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

LATEST = "gen_ai_latest_experimental"
WAYS = {
    "otel-events": (OpenTelemetry, "", "true", {}),
    "otel-events-off": (OpenTelemetry, "", "false", {}),
    "otel-spans": (OpenTelemetry, LATEST, "span_only", {}),
    "otel-spans-off": (OpenTelemetry, LATEST, "no_content", {}),
    "openinference": (OpenInference, "", "", {}),
    "openinference-off": (OpenInference, "", "", {"config": TraceConfig(hide_inputs=True)}),
}


def converse(client, said, tools, results):
    messages = [{"role": "system", "content": "Be brief.\nBe kind."}]
    for text in said:
        messages.append({"role": "user", "content": text})
        while messages[-1]["role"] != "assistant":
            reply = client.chat.completions.create(model="m", messages=messages, tools=tools)
            messages.append(reply.choices[0].message.model_dump(exclude_none=True))
            for call in reply.choices[0].message.tool_calls or ():
                result = json.dumps(results[call.function.name])
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def trace(name, client, plan):
    instrumentor, conventions, capture, options = WAYS[name]
    os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = conventions
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = capture
    _OpenTelemetrySemanticConventionStability._initialized = False  # it reads them only once
    with open(f"{name}.console.json", "w", encoding="utf-8") as out:  # noqa: PTH123
        spans, events = TracerProvider(), LoggerProvider()
        spans.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=out)))
        events.add_log_record_processor(SimpleLogRecordProcessor(ConsoleLogRecordExporter(out=out)))
        instrumentor().instrument(tracer_provider=spans, logger_provider=events, **options)
        for said in plan["conversations"]:
            with spans.get_tracer("app").start_as_current_span("handle"):
                converse(client, said, plan["tools"], plan["results"])
        instrumentor().uninstrument()
        spans.shutdown()
        events.shutdown()


if __name__ == "__main__":
    for way in WAYS:
        trace(way, openai.OpenAI(base_url=sys.argv[1], api_key="none"), json.loads(sys.argv[2]))
