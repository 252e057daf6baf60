/** The binding through which a page or a worker asks whether a message may leave. */
export const GATE_ASKED = 'catwalkGateAsked';
/** The function that Node calls with the message's id and its answer. */
export const GATE_ANSWER = 'catwalkGateAnswer';

export interface SocketMessage {
  id: number;
  url: string;
  /** Absent for binary data. */
  body?: string;
}
