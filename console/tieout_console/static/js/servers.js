// Servers that speak OpenAI's protocol, each at its usual address.
export const PRESETS = [
  { name: "DeepSeek", url: "https://api.deepseek.com/v1" },
  { name: "Qwen (Beijing)", url: "https://dashscope.aliyuncs.com/compatible-mode/v1" },
  { name: "Qwen (Singapore)", url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1" },
  { name: "vLLM", url: "http://127.0.0.1:8000/v1" },
  { name: "llama.cpp", url: "http://127.0.0.1:8080/v1" },
  { name: "LM Studio", url: "http://127.0.0.1:1234/v1" },
];
