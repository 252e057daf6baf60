import { EventEmitter } from 'node:events';
import { expect, it } from 'vitest';
import { FrameTree, WORLD } from '../../src/browser/page/frame-tree.js';
import { Changes } from '../../src/core/deadline.js';

function twoProcesses() {
  const tree = new FrameTree('main', new Changes());
  const [parent, child] = [new EventEmitter(), new EventEmitter()];
  tree.watch(parent);
  tree.watch(child);
  return { parent, child, world: () => tree.get('frame').world?.uniqueId };
}

const create = (session, uniqueId) =>
  session.emit('Runtime.executionContextCreated', {
    context: { id: 1, uniqueId, name: WORLD, auxData: { frameId: 'frame' } },
  });
const destroy = (session, executionContextUniqueId) =>
  session.emit('Runtime.executionContextDestroyed', { executionContextUniqueId });

it('keeps the world of a frame that has moved, when its old process reports one late', () => {
  const { parent, child, world } = twoProcesses();
  create(child, 'loaded');
  create(parent, 'blank');
  destroy(parent, 'blank');
  expect(world()).toBe('loaded');
});

it('never goes back to an earlier document of the same process', () => {
  const { child, world } = twoProcesses();
  create(child, 'first');
  create(child, 'second');
  destroy(child, 'second');
  expect(world()).toBeUndefined();
});
