import { WorkflowAgent, WorkflowGraph } from '../../api/public.js';
import { analyzeTicketNode, finalizeNode, generateCodeNode, generateTestCasesNode, setupNode } from './nodes.js';

/** From a Jira ticket and a repository to a patch, test cases and a report. */
export class CodeAnalysisAgent extends WorkflowAgent {
  override buildGraph(): WorkflowGraph {
    const graph = new WorkflowGraph();
    graph.addNode('setup', setupNode);
    graph.addNode('analyze_ticket', analyzeTicketNode);
    graph.addNode('generate_code', generateCodeNode);
    graph.addNode('generate_test_cases', generateTestCasesNode);
    graph.addNode('finalize', finalizeNode);

    graph.setEntryPoint('setup');
    graph.addEdge('setup', 'analyze_ticket');
    graph.addEdge('analyze_ticket', 'generate_code');
    graph.addEdge('generate_code', 'generate_test_cases');
    graph.addEdge('generate_test_cases', 'finalize');
    graph.addEdge('finalize', 'END');
    return graph;
  }
}
