// @ts-check
// The client side of Ollama's /api/chat, written by hand, with the suite's exchange.
// Test it from the top of the repository:
//   evidence conform ollama/chat --exec 'node examples/client/adapter.mjs'
import { createInterface } from "node:readline";

/** @typedef {Record<string, any>} Json */

/** Its message is the error's code. */
class Refusal extends Error {}

/** @type {(value: unknown) => value is Json} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(request: unknown) => Json} */
function encodeRequest(request) {
  if (!isObject(request)) throw new Refusal("INVALID_REQUEST");
  const { model_ref, input, reasoning, output_schema, tools, generation = {}, ...others } = request;
  const { options, max_output_tokens, temperature, top_p, stream = true } = generation;
  if (Object.keys(others).length > 0 || !stream) throw new Refusal("CAPABILITY_MISMATCH");
  if (typeof model_ref !== "string" || !Array.isArray(input)) throw new Refusal("INVALID_REQUEST");
  const tuning = Object.entries({ num_predict: max_output_tokens, temperature, top_p }).filter(([, value]) => value !== undefined);
  const body = {
    model: model_ref,
    messages: input,
    stream: true,
    think: reasoning,
    format: output_schema,
    tools,
    options: tuning.length > 0 ? { ...options, ...Object.fromEntries(tuning) } : options,
  };
  return { method: "POST", path: "/api/chat", body };
}

/** @type {(frames: unknown) => Json[]} */
function decodeEvents(frames) {
  if (!Array.isArray(frames) || !frames.every(isObject)) throw new Refusal("INVALID_REQUEST");
  /** @type {[string, Json][]} */
  const events = [];
  /** @type {[string, Json] | undefined} */
  let terminal;
  for (const frame of frames) {
    const before = events.length;
    const { thinking, content, tool_calls = [] } = frame.message ?? {};
    if (thinking) events.push(["reasoning_delta", { text: thinking }]);
    if (content) events.push(["output_delta", { text: content }]);
    for (const call of tool_calls) {
      events.push(["tool_call", { id: call.id, name: call.function?.name, arguments: call.function?.arguments }]);
    }
    if (terminal && events.length > before) throw new Refusal("EVENT_AFTER_TERMINAL");
    if (frame.done && frame.eval_count !== undefined) {
      events.push(["usage", { input_tokens: frame.prompt_eval_count, output_tokens: frame.eval_count }]);
    }
    if (frame.error !== undefined) terminal ??= ["failed", { detail: frame.error }];
    if (frame.done) terminal ??= ["completed", { finish_reason: frame.done_reason }];
  }
  if (!terminal) throw new Refusal("STREAM_TRUNCATED");
  return [...events, terminal].map(([type, payload], sequence) => ({ run_id: "run", sequence, type, payload }));
}

/** @type {(input: Json) => Json} */
function decodeError({ status, body }) {
  let detail = body;
  try {
    detail = JSON.parse(body).error ?? body;
  } catch {
    // A proxy's page is no JSON, and is its own message.
  }
  return [{ run_id: "run", sequence: 0, type: "failed", payload: { code: status, detail } }];
}

// JSON.parse would round an integer past 2^53, so such a one travels as a marked string.
/** @type {(text: string) => Json} */
const parse = (text) =>
  JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) => (/^-?\d{16,}$/.test(token) ? `"\\u0000${token}"` : token)));
/** @type {(value: Json) => string} */
const stringify = (value) => JSON.stringify(value).replace(/"\\u0000(-?\d+)"/g, "$1");

/** @type {Record<string, (input: unknown) => unknown>} */
const operations = { encode_request: encodeRequest, decode_events: decodeEvents, decode_error: decodeError };

for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, input } = parse(line);
  try {
    console.log(stringify({ id, output: operations[op](input) }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    console.log(stringify({ id, error: error.message }));
  }
}
