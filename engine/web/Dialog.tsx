import { FullscreenExitOutlined, FullscreenOutlined } from '@ant-design/icons';
import { Button, Modal, type ModalProps } from 'antd';
import { type ReactNode, useState } from 'react';
import { t } from './language.ts';

/** A dialog that can fill the screen. It is open for as long as it is rendered. */
export function Dialog({ title, width = 950, ...props }: ModalProps): ReactNode {
  const [isFull, setFull] = useState(false);
  const toggle = (
    <Button
      className="dialog-toggle"
      type="text"
      aria-label={isFull ? t('退出全屏') : t('全屏')}
      icon={isFull ? <FullscreenExitOutlined /> : <FullscreenOutlined />}
      onClick={() => setFull(!isFull)}
    />
  );
  return (
    <Modal
      open
      maskClosable={false}
      {...props}
      title={title}
      width={isFull ? '100vw' : width}
      className={isFull ? 'dialog dialog-full' : 'dialog'}
    >
      {props.children}
      {toggle}
    </Modal>
  );
}
