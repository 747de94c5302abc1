"""JSON-RPC messages for tests that speak the protocol themselves."""

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602

STATELESS_REVISION = "2026-07-28"
MAX_REQUEST_BYTES = 8 * 1024 * 1024


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def request(request_id, method, **params):
    return {"id": request_id, **notification(method, **params)}


def tool_call(request_id, tool, **arguments):
    return request(request_id, "tools/call", name=tool, arguments=arguments)


def initialize(request_id, revision):
    return request(request_id, "initialize", protocolVersion=revision, capabilities={},
                   clientInfo={"name": "test", "version": "1"})


def stateless(message, revision=STATELESS_REVISION):
    meta = {"io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientCapabilities": {}}
    return {**message, "params": {**message["params"], "_meta": meta}}
