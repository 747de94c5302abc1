// What layout.js uses of @dagrejs/dagre, which the build serves as dagre.js.

export class Graph {
  setGraph(options: object): void;
  setNode(name: string, box: { width: number; height: number }): void;
  setEdge(from: string, to: string, label: object): void;
  graph(): { width: number; height: number };
  node(name: string): { x: number; y: number };
  edge(from: string, to: string): { points: { x: number; y: number }[] };
}

export function layout(graph: Graph): void;
