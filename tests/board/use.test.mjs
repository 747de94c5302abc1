import assert from 'node:assert/strict';
import { userInfo } from 'node:os';
import { hasFocus, shows, testBoard } from './support/board.mjs';

testBoard("a release is confirmed first, and recorded as the person's", async (board, page) => {
  const anns = await board.claim('ann', ['a.py']);
  const bobs = await board.claim('bob', ['a.py']);
  await board.open();
  const release = board.card('Queues').getByRole('button', { name: `Release ann's claim ${anns}` });

  await release.click();
  await page.getByRole('button', { name: 'Keep it' }).click();
  assert.equal((await board.call('file_intent_get', { id: anns })).status, 'active');

  await release.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Release' }).click();
  await shows(board.card('Agents').locator(`[data-intent=${bobs}]`), 'holding');
  const { status, closedBy } = await board.call('file_intent_get', { id: anns });
  assert.equal(status, 'cancelled');
  assert.ok(closedBy.includes(userInfo().username), closedBy);
});

testBoard("a change of priority moves the queue, and is recorded as the person's", async (board) => {
  await board.claim('ann', ['a.py']);
  const bobs = await board.claim('bob', ['a.py']);
  const cys = await board.claim('cy', ['a.py']);
  await board.open();
  const priority = board.card('Queues').getByRole('combobox', { name: `Priority of cy's claim ${cys}` });
  await priority.press('ArrowUp');
  await shows(board.card('Queues').locator(`[data-intent=${bobs}]`), 'behind cy');
  assert.ok(await hasFocus(priority));
  assert.equal((await board.call('file_intent_get', { id: cys })).priority, 6);
  const lastEvent = (await board.dibs('log')).split('\n').at(-1);
  assert.ok(lastEvent.includes(`by ${userInfo().username}`), lastEvent);
});

testBoard('the keyboard reaches the views, the filter and a release', async (board, page) => {
  const anns = await board.claim('ann', ['a.py']);
  await board.claim('bob', ['b.py']);
  await board.open();
  await page.keyboard.press('3');
  await page.getByRole('main', { name: 'Timeline' }).waitFor();
  await page.keyboard.press('1');
  await board.card('Agents').waitFor();

  await page.keyboard.press('/');
  await page.keyboard.type('a.py');
  await board.card('Agents').getByText('Work by bob').waitFor({ state: 'detached' });
  for (const key of ['Tab', 'Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  await shows(page.getByRole('status'), `Released ann's claim ${anns}`);
});

testBoard('an update keeps the focus, typed text, shut branches and the scroll position', async (board, page) => {
  await board.claim('ann', ['src/old/a.py', ...Array.from({ length: 25 }, (_, n) => `src/f${n}.py`)]);
  await board.open();
  await board.card('Files held').getByText('old/').click();
  const filter = page.getByRole('searchbox');
  await filter.fill('src');
  await page.evaluate(() => scrollTo(0, 30));

  await board.claim('bob', ['src/new.py']);
  await shows(board.card('Files held'), 'new.py');
  assert.equal(await filter.inputValue(), 'src');
  assert.ok(await hasFocus(filter));
  assert.equal(await board.card('Files held').getByText('a.py').count(), 0);
  assert.equal(await page.evaluate(() => scrollY), 30);
});

testBoard('the page says when the server is away, and recovers by itself', async (board, page) => {
  await board.claim('ann', ['a.py']);
  await board.open();
  await shows(board.card('Agents'), 'ann');
  board.expectsFailedRequests = true;
  await board.repository.stopServer();
  await shows(page.getByRole('alert'), 'The server is not running');

  await board.claim('bob', ['b.py']);
  await shows(board.card('Agents'), 'bob');
  assert.equal(await page.getByRole('alert').textContent(), '');
});

testBoard('the token leaves the address bar, and the page asks for one that it lacks', async (board, page) => {
  const url = await board.address();
  const main = page.getByRole('main');
  board.expectsFailedRequests = true;
  await page.goto(`${url.origin}/#token=wrong`);
  await shows(main, 'Run dibs board');

  await page.goto(url.href);
  await shows(main, 'Nobody holds a file');
  assert.equal(page.url(), `${url.origin}/`);
  await page.reload();
  await shows(main, 'Nobody holds a file');
});

testBoard("the theme follows the system's until it is switched", async (board, page) => {
  await board.open();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
  await page.getByRole('button', { name: 'Switch theme' }).click();
  await page.reload();
  assert.equal(await background(), light);
});
